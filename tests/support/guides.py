"""The commands and settings that the manual gives, so that tests run those and no copy of them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def sections(page):
    """Each heading's text. The part above the first is named by the empty string."""
    parts = re.split(r"^## (.+)\n", (ROOT / "docs" / "installer" / page).read_text(), flags=re.MULTILINE)
    return dict(zip(["", *parts[1::2]], parts[::2], strict=True))


def blocks(page, heading, language="sh"):
    found = re.findall(r"^```(\w*)\n(.*?)^```", sections(page)[heading], re.MULTILINE | re.DOTALL)
    return [text for named, text in found if named == language]


def quoted(page, heading, start):
    """The commands inside sentences that begin with `start`."""
    return re.findall(rf"(?<!`)`({re.escape(start)}[^`]*)`(?!`)", sections(page)[heading])


def swapped(text, swaps):
    """With this test's values for the reader's own. Fails if the guide no longer has one of them."""
    for old, new in swaps.items():
        assert old in text, f"{old} is not in: {text}"
        text = text.replace(old, str(new))
    return text
