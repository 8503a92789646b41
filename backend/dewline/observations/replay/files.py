"""The logs in a file, whatever wraps them: gzip, UTF-16, the prototype's database or Dewline's own raw export."""

import codecs
import gzip
import io
import json
import re
import sqlite3
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from bs4.dammit import EncodingDetector

from dewline.errors import BadInput
from dewline.formats.cells import LONGEST_LINE, split, text_of, unsafe_text
from dewline.formats.decode.capture import PROTOTYPE_KEYS
from dewline.formats.detect import which_station
from dewline.formats.options import Undecided
from dewline.observations.lines import BLOCK_LINES
from dewline.observations.replay import workbooks
from dewline.observations.replay.spool import Spool

MOST_BYTES = 4 * 2**30  # once unpacked

_MIB = 2**20
_CHUNK = 2**18
_SAMPLE = 2**14  # of the first bytes, to tell the encoding by
_ARRAY = re.compile(rb"\s*\[\s*\{")
_LARGEST_ARRAY = 16 * _MIB  # it is parsed in memory
_MOST_STREAMS = 1000
_SQLITE = b"SQLite format 3\0"
# By a file's first bytes. A database gets this far only inside a gzip file.
_NOT_TEXT = {
    "replay.file.spreadsheet": (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    "replay.file.pdf": (b"%PDF",),
    "replay.file.packed": (b"BZh9", b"\xfd7zXZ", _SQLITE),
}


class Source(NamedTuple):
    name: str
    lines: Callable[[], Iterator[bytes]]  # each call reads it from the start

    def blocks(self) -> Iterator[list[bytes]]:
        return iter(partial(take_block, [], self.lines()), [])


def take_block(begun: list[bytes], lines: Iterator[bytes]) -> list[bytes]:
    """Fill a block up. Where it ends depends only on the lines, so a file that has grown has the same blocks."""
    block, size = list(begun), 0
    while size < 2 * _MIB and (more := list(islice(lines, min(64, BLOCK_LINES - len(block))))):
        block += more
        size += sum(map(len, more))
    return block


def sources_in(path: Path, name: str, station: str, most_bytes: int, sheet: str | None = None) -> list[Source]:
    """The file itself, or a workbook's sheet; or, if it is an export of raw lines, each of the station's streams."""
    if workbooks.is_workbook(path):
        return [Source(name, workbooks.read_sheet(path, name, sheet).lines)]
    if sheet is not None:
        raise BadInput("replay.sheet.none", name=name)
    whole = Source(name, lambda: chain.from_iterable(read_lines(path, name, most_bytes)))
    if objects := _json_array(whole):
        return [Source(name, objects.lines)]
    header = text_of(next(whole.lines(), b""))
    if header.startswith("field,model,date,value,total,level"):
        raise BadInput("replay.file.risk", name=name)
    streams: dict[tuple[str, str], None] = {}
    for key, _ in _exported(whole) if header.startswith("time,station,stream,n,line") else ():
        streams[key] = None
        if len(streams) > _MOST_STREAMS:
            raise BadInput("replay.file.many_streams", name=name, most=_MOST_STREAMS)
    stations = sorted({owner for owner, _ in streams})
    if len(stations) > 1 and station not in stations:
        raise Undecided(name, [which_station(stations)])
    labels = {key: f"stream {key[1]}" if key[1] else "live lines" for key in streams}
    chosen = [key for key in streams if len(stations) == 1 or key[0] == station]
    return [Source(f"{name} ({labels[key]})", partial(_lines_of, whole, key)) for key in chosen] or [whole]


def _json_array(source: Source) -> Spool | None:
    """An array of objects, as an object to a line. One that is damaged or very large is read line by line."""
    if not _ARRAY.match(b"".join(islice(source.lines(), 10)).removeprefix(codecs.BOM_UTF8)):
        return None
    text = io.StringIO()
    for line in source.lines():
        if text.write(text_of(line)) and text.tell() > _LARGEST_ARRAY:
            return None
    try:
        return Spool((0, json.dumps(each, ensure_ascii=False).encode()) for each in json.loads(text.getvalue()))
    except (ValueError, RecursionError):
        return None


def _lines_of(export: Source, wanted: tuple[str, str]) -> Iterator[bytes]:
    return (line for key, line in _exported(export) if key == wanted)


def _exported(export: Source) -> Iterator[tuple[tuple[str, str], bytes]]:
    """Each line with its station and stream. A station's live lines make one log, as `bridge --record` writes it."""
    row = ""
    for line in islice(export.lines(), 1, None):
        row = f"{row} {text_of(line)}" if row else text_of(line)
        cells = split(row, ",")
        if cells is None and len(row) < LONGEST_LINE:
            continue
        row = ""
        if cells and len(cells) >= 5:
            time, station, stream, _, text = cells[:5]
            # The export writes a byte that is not UTF-8 as \xb0, which a URL writes as %b0.
            data = unquote_to_bytes(unsafe_text(text).replace("%", "%25").replace("\\x", "%"))
            yield (unsafe_text(station), "" if time else stream), f"[{time}] ".encode() + data if time else data


def read_lines(path: Path, name: str, most_bytes: int = MOST_BYTES) -> Iterator[list[bytes]]:
    """The file's lines without their endings, some thousands at a time. Messages call the file `name`."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise BadInput("replay.file.pipe", name=name)
        with path.open("rb") as file:
            magic = file.read(len(_SQLITE))
        if magic == _SQLITE:
            yield from _prototype_lines(path, name)
            return
        with gzip.open(path) if magic.startswith(b"\x1f\x8b") else path.open("rb") as file:
            head = file.read(_SAMPLE)
            for key in (key for key, starts in _NOT_TEXT.items() if head.startswith(starts)):
                raise BadInput(key, name=name)
            yield from _split(_narrowed(head, iter(partial(file.read, _CHUNK), b"")), name, most_bytes)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise BadInput("replay.file.gzip", name=name) from None
    except OSError as error:
        raise BadInput("replay.file.unreadable", name=name, problem=error.strerror or str(error)) from None


def _narrowed(head: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    """UTF-16 and UTF-32 become UTF-8, as they cannot be split into lines. Any other file keeps its bytes."""
    detector = EncodingDetector(head)
    if not re.fullmatch(r"(?i)utf.(16|32).?[lb]e", encoding := next(detector.encodings)):
        return chain([head], rest)
    return (text.encode() for text in codecs.iterdecode(chain([detector.markup], rest), encoding, "replace"))


def _split(chunks: Iterable[bytes], name: str, most_bytes: int) -> Iterator[list[bytes]]:
    rest, count, size = b"", 0, 0
    for chunk in chunks:
        if (size := size + len(chunk)) > most_bytes:
            raise BadInput("replay.file.too_large", name=name, most=most_bytes // _MIB)
        text = rest + chunk
        # A carriage return at the very end may be half of a line ending.
        body = text.rstrip(b"\r") if len(text) < _MIB else text
        end = max(body.rfind(b"\n"), body.rfind(b"\r")) + 1
        lines, rest = text[:end].replace(b"\r\r\n", b"\n").splitlines(), text[end:]
        count += len(lines)
        if len(rest) > _MIB:
            raise BadInput("replay.file.long_line", name=name, line=count + 1)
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
                raise BadInput("replay.file.no_table", name=name)
            columns = ("timestamp", *PROTOTYPE_KEYS)
            rows = db.execute(f"SELECT {', '.join(columns)} FROM leituras ORDER BY rowid")
            while some := rows.fetchmany(BLOCK_LINES):
                yield [json.dumps(dict(zip(columns, row, strict=True)), default=repr).encode() for row in some]
    except sqlite3.Error as error:
        raise BadInput("replay.file.database", name=name, problem=str(error)) from None
