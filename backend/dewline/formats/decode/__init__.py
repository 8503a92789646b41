"""From lines to readings, by a decoding that is already known."""
