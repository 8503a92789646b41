"""Rain, leaf wetness, wind and solar radiation, which sources give in many forms and units.

A label alone seldom settles how to read one of these, so the choice is made once, from the label (`names`), the values
(`shape`) and the rest of the source (`choice`), and stored in the decoding. Decoding then only follows it (`units`).
"""
