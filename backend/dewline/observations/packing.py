"""The bytes of a block of raw lines. Stored for ever, so a change needs a new layout number.

A block is zlib data. Inside, little-endian: the layout (1 byte), the line count (4), each line's length (4 each),
the stamps, and then the lines end to end. Layout 1 is a file's lines and has no stamps. Layout 2 is live lines: the
steps from line to line of `time` (8 each), then of `mono` (8 each), then `synced` (1 each).
"""

import struct
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise

from dewline.db import damage
from dewline_edge.event import Line

_FILE, _LIVE = 1, 2
_HEAD = struct.Struct("<BI")
# The next level takes half as long again, to save a byte a line.
_LEVEL = 4


def pack_file(lines: Sequence[bytes]) -> bytes:
    return _pack(_FILE, lines, b"")


def pack_live(lines: Sequence[Line]) -> bytes:
    _, times, monos, synced, data = zip(*lines, strict=True)
    steps = [after - before for column in (times, monos) for before, after in pairwise((0, *column))]
    return _pack(_LIVE, data, struct.pack(f"<{len(steps)}q", *steps) + bytes(synced))


def unpack_file(block: bytes) -> list[bytes]:
    return _unpack(block)[0]


def unpack_live(block: bytes, first: int) -> list[Line]:
    data, stamps = _unpack(block)
    count = len(data)
    steps = struct.unpack_from(f"<{2 * count}q", stamps)
    times, monos, synced = accumulate(steps[:count]), accumulate(steps[count:]), map(bool, stamps[16 * count :])
    return list(map(Line, range(first, first + count), times, monos, synced, data))


def _pack(layout: int, lines: Sequence[bytes], stamps: bytes) -> bytes:
    lengths = struct.pack(f"<{len(lines)}I", *map(len, lines))
    return zlib.compress(b"".join([_HEAD.pack(layout, len(lines)), lengths, stamps, *lines]), _LEVEL)


def _unpack(block: bytes) -> tuple[list[bytes], bytes]:
    body = damage.inflate(block)
    layout, count = _HEAD.unpack_from(body)
    lengths = struct.unpack_from(f"<{count}I", body, _HEAD.size)
    stamps = _HEAD.size + 4 * count
    text = stamps + {_FILE: 0, _LIVE: 17 * count}[layout]
    return [body[start:stop] for start, stop in pairwise(accumulate(lengths, initial=text))], body[stamps:text]
