"""Text, numbers and cells as people, sketches and spreadsheets write them."""

import csv
import re
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache

from dewline.channels import CHANNELS

# With this as its delimiter, a row is split at any run of blanks.
BLANKS = " "
# No reading is longer, and the bound keeps the patterns fast and their caches small.
LONGEST_LINE = 16_384

NUMBER = r"[-+−–]?(?:[0-9]{1,20}(?:[.,][0-9]{1,20})?|[.,][0-9]{1,20})(?:[eE][-+]?[0-9]{1,2})?"
# Units that may follow a number: these, and those of the channels that the pattern does not spell out itself.
_WORDS = "percent|pct|lux|lx|m?v|[hk]?pa|cb|k?ohms?|ppm|mm|cm|m/s|km/h|w/m2|ms|s|sec|seconds"
_SYMBOLS = [re.escape(symbol) for each in CHANNELS.values() for symbol in each.symbols if symbol.strip("°CFK%")]
UNIT = (
    r"(?i:%(?: ?(?:rh|ur|hr)\b(?! ?[:=]))?|[℃℉]"
    r"|(?:(?:Â?[^\x00-\x7f]|[*'?]|deg(?:rees?)? ?|gra(?:u|do)s ?) ?)?(?:celsius|fahrenheit|kelvin|[cfk])\b(?! ?[:=])"
    rf"|[°º]|(?:{'|'.join([*_SYMBOLS, _WORDS])})\b(?! ?[:=]))"
)

# Those that the first edition of decoding did not know.
_WEATHER_UNITS = r"(?:mm|in)/(?:h|hr)|inch(?:es)?|in|mph|kph|kmh|km/hr|kts?|kn|knots|[km]j/m[2²]|min"
ANY_UNIT = rf"(?:(?i:{_WEATHER_UNITS})\b(?! ?[:=])|{UNIT})"

_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # the last takes any bytes
_QUANTITY = re.compile(rf"({NUMBER})\.?\s*({ANY_UNIT})?")
_MISSING = re.compile(r"(?i)[-–—_.*?/\s]*|[-+]?(?:nan|inf|infinity)|ovf|null|none|nil|#?n/?[ad]|err(?:or|o)?|--\.-+")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
_NARROW = str.maketrans("０１２３４５６７８９．，－＋％", "0123456789.,-+%")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def text_of(line: bytes) -> str:
    """A line as text. Each line is judged alone, as one damaged byte says nothing about the rest of a file."""
    text = (line.decode() if line.isascii() else _decoded(line)).rstrip("\r\n")
    return text if text.isprintable() else _TERMINAL_CODES.sub("", text).strip("\r\0\x1a\ufeff")


def _decoded(line: bytes) -> str:
    from bs4 import UnicodeDammit  # not at the top: it takes a tenth of a command's start, and ASCII does not need it

    # The blank keeps it from taking noise at the start for a byte-order mark.
    return str(UnicodeDammit(b" " + line, _ENCODINGS).unicode_markup)[1:]


@lru_cache(maxsize=8192)
def quantity(cell: str) -> tuple[float, str] | None:
    """The number in a cell, with either decimal mark, and the unit written after it."""
    match = _QUANTITY.fullmatch(cell.strip().lstrip("'").translate(_NARROW))
    if not match:
        return None
    return float(match[1].replace(",", ".").replace("−", "-").replace("–", "-")), match[2] or ""


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no value."""
    return _MISSING.fullmatch(cell.strip()) is not None


def are_values(cells: Iterable[str]) -> bool:
    """Whether cells hold a reading, with at most one value garbled, rather than a sentence with a number in it."""
    numbers = [quantity(cell) is not None for cell in cells if not is_missing(cell)]
    return any(numbers) and (all(numbers) or (numbers.count(False) == 1 and len(numbers) > 2))


def split(text: str, delimiter: str) -> list[str] | None:
    """The cells of a row, or None when a quoted cell is still open at its end."""
    if delimiter == BLANKS:
        text = " ".join(text.split())
    if '"' not in text:
        return text.split(delimiter)
    # The reader asks for the second line only to finish a quoted cell.
    reader = csv.reader([text.replace("\r", " "), ""], delimiter=delimiter, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    return cells if reader.line_num == 1 else None


def split_at(text: str, cuts: tuple[int, ...]) -> list[str]:
    """The cells of a row of fixed width. A word is in the column of its middle, so it may overhang a little."""
    cells = [""] * (len(cuts) + 1)
    for word in re.finditer(r"\S+", text):
        index = bisect(cuts, (word.start() + word.end() - 1) / 2)
        cells[index] = f"{cells[index]} {word[0]}".lstrip()
    return cells


def filled(cells: list[str]) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def safe_text(text: str) -> str:
    """Text that a spreadsheet will show and not run. `unsafe_text` gives the original back."""
    return f"'{text}" if _needs_guard(text) else text


def unsafe_text(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bare.startswith(("\t", "\r", "\n")) or bare.lstrip().startswith(_FORMULA_STARTS)


def quoted(text: str) -> str:
    """A short, printable quotation for a message."""
    text = text.strip()
    return repr(text if len(text) <= 40 else f"{text[:39]}…")
