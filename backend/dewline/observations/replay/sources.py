"""What there is to import in a file: mostly the file itself, but Dewline's raw export holds a log for each stream."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dewline.errors import BadInput
from dewline.formats.cells import split, text_of, unsafe_text
from dewline.formats.detect import which_station
from dewline.formats.options import Undecided
from dewline.observations.lines import BLOCK_LINES
from dewline.observations.replay import files

_BLOCK_BYTES = 2**21
_RAW_HEADER = "time,station,stream,n,line"
_RISK_HEADER = "field,model,date,value,total,level"
_ESCAPE = re.compile(rb"\\x([89a-f][0-9a-f])")
_MOST_STREAMS = 1000

Chunks = Callable[[], Iterator[list[bytes]]]


class Source(NamedTuple):
    name: str
    chunks: Chunks  # each call reads it from the start

    def lines(self) -> Iterator[bytes]:
        return chain.from_iterable(self.chunks())

    def blocks(self) -> Iterator[list[bytes]]:
        lines = self.lines()
        while block := take_block([], lines):
            yield block


def take_block(begun: list[bytes], lines: Iterator[bytes]) -> list[bytes]:
    """Fill a block up. Where it ends depends only on the lines, so a file that has grown has the same blocks."""
    block, size = list(begun), 0
    while size < _BLOCK_BYTES and (more := list(islice(lines, min(64, BLOCK_LINES - len(block))))):
        block += more
        size += sum(map(len, more))
    return block


def sources_in(path: Path, name: str, station: str, most_bytes: int = files.MOST_BYTES) -> list[Source]:
    whole = Source(name, partial(files.read_lines, path, name, most_bytes))
    header = text_of(next(whole.lines(), b""))
    if header.startswith(_RISK_HEADER):
        raise BadInput(f"{name} is an export of risk, which has no readings. Replay `export raw` or `export readings`.")
    if not header.startswith(_RAW_HEADER):
        return [whole]
    streams: dict[tuple[str, str], None] = {}
    for key, _ in _exported(whole):
        streams[key] = None
        if len(streams) > _MOST_STREAMS:
            raise BadInput(f"{name} holds more than {_MOST_STREAMS} streams. Export one station at a time.")
    stations = sorted({owner for owner, _ in streams})
    if len(stations) > 1 and station not in stations:
        raise Undecided(name, [which_station(stations)])
    return [
        Source(f"{name} ({f'stream {key[1]}' if key[1] else 'live lines'})", partial(_lines_of, whole, key))
        for key in streams
        if len(stations) == 1 or key[0] == station
    ] or [whole]


def _lines_of(export: Source, wanted: tuple[str, str]) -> Iterator[list[bytes]]:
    return ([line] for key, line in _exported(export) if key == wanted)


def _exported(export: Source) -> Iterator[tuple[tuple[str, str], bytes]]:
    """Each line with its station and stream. A station's live lines make one log, as `bridge --record` writes it."""
    row = ""
    for line in islice(export.lines(), 1, None):
        row = f"{row} {text_of(line)}" if row else text_of(line)
        cells = split(row, ",")
        if cells is None and len(row) < files.LONGEST_LINE // 64:
            continue
        row = ""
        if cells and len(cells) >= len(_RAW_HEADER.split(",")):
            time, station, stream, _, text = cells[:5]
            data = _ESCAPE.sub(lambda match: bytes.fromhex(match[1].decode()), unsafe_text(text).encode())
            yield (unsafe_text(station), "" if time else stream), f"[{time}] ".encode() + data if time else data
