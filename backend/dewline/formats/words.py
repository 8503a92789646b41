"""A label as plain words, whatever its case, accents and punctuation."""

import re
import unicodedata
from functools import lru_cache

from dewline.formats.synonyms import KIND

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[a-z]+|[0-9]+|%")
_LONGEST_LABEL = 200


@lru_cache(maxsize=2048)
def plain(label: str) -> str:
    """A label as lower-case words: `airTemp_2 (°C)` gives `air temp 2 c`."""
    letters = unaccented(re.sub("Â?[°º˚]", " ", label[:_LONGEST_LABEL]))
    return " ".join(part for word in _WORD.findall(_CAMEL.sub(" ", letters).lower()) for part in _parts(word) or [word])


def unaccented(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))


def _parts(word: str) -> list[str] | None:
    """The known words that were run together in `soilmoisture` or `tempf`."""
    if word in KIND:
        return [word]
    if word in ("tc", "tf"):
        return list(word)
    for cut in range(min(len(word) - 1, 12), 1, -1) if len(word) <= 30 else ():
        head, tail = word[:cut], word[cut:]
        fits = head in KIND and (cut > 2 or head in ("in", "rh")) and (len(tail) > 2 or tail in ("c", "f", "ar", "in"))
        if fits and (rest := _parts(tail)):
            return [head, *rest]
    return None
