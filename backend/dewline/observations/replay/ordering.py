"""Home Assistant and InfluxDB write all of one quantity's values, and then all of the next.

A stream is decoded a block at a time, so such a file's lines are put in order of time before they are stored. The
values of one moment are then neighbours, and a later export of the same history extends the earlier one.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice

from dewline import times
from dewline.errors import BadInput
from dewline.formats import Decoding
from dewline.formats.cells import split, text_of
from dewline.formats.detect.guess import guess
from dewline.formats.detect.roles import SAMPLE_LINES
from dewline.formats.detect.sensors import may_name_a_value, value_position
from dewline.formats.stamps import stamp_of
from dewline.observations.replay.files import Source
from dewline.observations.replay.spool import Spool


def in_order_of_time(source: Source) -> Source:
    """Any other file is left as it is. So is one whose dates do not begin with the year, as their order is in doubt."""
    head = list(islice(source.lines(), SAMPLE_LINES))
    with suppress(BadInput):  # detection will say what is wrong
        found = guess(head, None) if may_name_a_value(head) else None
        if found and found.decoding.clock == "fields" and found.decoding.payload == "table":
            is_dated = any(key for key, _ in _keyed(found.decoding, iter(head)))
            if is_dated and value_position(found.fields) is not None:
                return Source(source.name, Spool(_keyed(found.decoding, source.lines())).lines)
    return source


def _keyed(decoding: Decoding, lines: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    """Lines with no time, such as headers, come first."""
    for n, line in enumerate(lines, 1):
        cells = split(text_of(line), decoding.delimiter) or []
        fields = {role: cells[position] for position, _, role, _ in decoding.columns if position < len(cells)}
        stamp, key = stamp_of(fields, decoding.numbers), 0
        if n > decoding.preamble and stamp and stamp.day and stamp.day.is_ordered:
            with suppress(ValueError):
                offset = stamp.zone if isinstance(stamp.zone, int) else 0
                key = date(*stamp.day[:3]).toordinal() * times.DAY + stamp.time - offset
        yield key, line
