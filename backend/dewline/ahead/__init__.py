"""What may come: tonight's outlook and the forecast. None of it is ever read into the observed risk."""
