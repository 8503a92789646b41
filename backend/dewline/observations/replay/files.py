"""A recorded file as lines, whatever it is wrapped in: gzip, UTF-16, or the prototype's SQLite database."""

import codecs
import gzip
import json
import sqlite3
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

from dewline.errors import BadInput

MOST_BYTES = 4 * 2**30  # once unpacked
LONGEST_LINE = 2**20

_CHUNK = 2**18
_PROTOTYPE_COLUMNS = ("timestamp", "temperatura", "umidade_ar", "umidade_solo", "luminosidade")
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or a spreadsheet. Unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"%PDF": "a PDF document, not a log or a table",
    b"BZh9": "packed with bzip2. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it first",
    b"SQLite format 3\0": "a packed database. Unpack it first",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_lines(path: Path, name: str, most_bytes: int = MOST_BYTES) -> Iterator[list[bytes]]:
    """The file's lines without their endings, some thousands at a time. Messages call the file `name`."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise BadInput(
                f"{name} is not a file. Save a pipe's output first; read a port with `dewline run --serial`."
            )
        with path.open("rb") as file:
            magic = file.read(16)
        if magic == b"SQLite format 3\0":
            yield from _prototype_lines(path, name)
            return
        with gzip.open(path) if magic.startswith(b"\x1f\x8b") else path.open("rb") as file:
            chunks = _limited(iter(partial(file.read, _CHUNK), b""), name, most_bytes)
            yield from _split(_as_narrow_text(chunks, name), name)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise BadInput(f"{name} is a gzip file that is cut short or damaged.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror or error}.") from None


def _limited(chunks: Iterable[bytes], name: str, most_bytes: int) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > most_bytes:
            raise BadInput(f"{name} holds more than {most_bytes // 2**20} MiB. Split it, and replay the parts.")
        yield chunk


def _as_narrow_text(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """UTF-16 and UTF-32 become UTF-8, as their lines cannot be split or read one by one. All else is left as it is."""
    head = next(chunks, b"")
    for magic, what in _NOT_TEXT.items():
        if head.startswith(magic):
            raise BadInput(f"{name} is {what}.")
    encoding = next((encoding for mark, encoding in _MARKS.items() if head.startswith(mark)), None)
    even, odd = head[0:2000:2].count(0), head[1:2000:2].count(0)
    if not encoding and 3 * max(even, odd) > len(head[:2000]) and 10 * min(even, odd) < max(even, odd):
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    if not encoding:
        return chain([head], chunks)
    return (text.encode() for text in codecs.iterdecode(chain([head], chunks), encoding, "replace"))


def _split(chunks: Iterable[bytes], name: str) -> Iterator[list[bytes]]:
    rest, count = b"", 0
    for chunk in chunks:
        text = rest + chunk
        # A carriage return at the very end may be half of a line ending.
        body = text.rstrip(b"\r") if len(text) < LONGEST_LINE else text
        end = max(body.rfind(b"\n"), body.rfind(b"\r")) + 1
        lines, rest = text[:end].replace(b"\r\r\n", b"\n").splitlines(), text[end:]
        count += len(lines)
        if len(rest) > LONGEST_LINE:
            raise BadInput(f"Line {count + 1} of {name} is longer than {LONGEST_LINE // 2**20} MiB, so it is no log.")
        yield lines
    yield rest.splitlines()


def _prototype_lines(path: Path, name: str) -> Iterator[list[bytes]]:
    """Each row as the JSON that the prototype's sketch sent, with its time."""
    # Unless a journal beside it holds newer rows, reading must not leave one there.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as db:
            db.text_factory = partial(bytes.decode, errors="replace")
            if not db.execute("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'leituras'").fetchone():
                raise BadInput(
                    f"{name} is a database with no table `leituras`. Export its readings as CSV; "
                    "or, if it is Dewline's own, use `dewline restore`."
                )
            rows = db.execute(f"SELECT {', '.join(_PROTOTYPE_COLUMNS)} FROM leituras ORDER BY rowid")
            while some := rows.fetchmany(4096):
                yield [
                    json.dumps(dict(zip(_PROTOTYPE_COLUMNS, row, strict=True)), default=repr).encode() for row in some
                ]
    except sqlite3.Error as error:
        raise BadInput(f"Cannot read the database {name}: {error}.") from None
