"""What stations measure: streams of raw lines, their readings, and the hours made of those.

It is not called `readings`, because `dewline.readings` is the function that gives them as a DataFrame.
"""
