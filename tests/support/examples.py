"""The Python examples of a docs page. The comment lines that end one are what it prints."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs" / "reference"


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def promised_output(example):
    return "".join(re.findall(r"^# (.*\n)", example, re.MULTILINE))
