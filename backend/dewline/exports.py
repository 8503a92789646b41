"""CSV exports, oldest first. They stream in short reads, so a slow reader holds up nothing."""

import csv
import heapq
import io
import math
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dewline import stations, times
from dewline.agronomy.hours import Hour
from dewline.db.database import Database
from dewline.fields import risk
from dewline.formats.cells import safe_text
from dewline.observations import hours, lines, packing, readings, streams
from dewline.observations.streams import Stream
from dewline.stations import Station

Table = Literal["raw", "readings", "hourly", "risk"]
Row = Sequence[Any]

_VALUES = ("temperature", "humidity", "soil", "light", "soil_raw", "light_raw")
HEADERS: dict[Table, Row] = {
    "raw": ("time", "station", "stream", "n", "line"),
    "readings": ("time", "station", *_VALUES, "clock"),
    "hourly": (
        *("time", "station", "temperature", "temperature_min", "temperature_max", "humidity", "wet", "coverage"),
        *("soil", "light"),
    ),
    "risk": ("field", "model", "date", "value", "total", "level"),
}
_ROWS_AT_ONCE = 2000


def choose(connection: sqlite3.Connection, names: Iterable[str], hub_zone: str) -> tuple[list[Station], str]:
    """The stations named, or all of them, and the zone of their dates: the hub's when theirs differ."""
    chosen = [stations.get(connection, name) for name in dict.fromkeys(names)] or stations.every(connection)
    zones = {each.zone for each in chosen}
    return chosen, zones.pop() if len(zones) == 1 else hub_zone


def as_csv(db: Database, table: Table, chosen: Sequence[Station], start: int, stop: int) -> Iterator[str]:
    """The stations' rows from `start` up to `stop`, as pieces of text."""
    rows = iter(_TABLES[table](db, chosen, start, stop))
    piece = [HEADERS[table]]
    while piece:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(piece)
        yield text.getvalue()
        piece = list(islice(rows, _ROWS_AT_ONCE))


def _in_time_order(each_station: Iterable[Iterator[tuple[int, Row]]]) -> Iterator[Row]:
    return map(itemgetter(1), heapq.merge(*each_station, key=itemgetter(0)))


def _worded(column: NDArray[np.float64], word: Callable[[float], str]) -> list[str]:
    """Sensors repeat themselves, so each distinct value is worded once."""
    distinct, places = np.unique(column, return_inverse=True)
    words: list[str] = np.array([word(value) for value in distinct.tolist()], object)[places].tolist()
    return words


def _number(value: float | None) -> str:
    return "" if value is None or math.isnan(value) else f"{round(value, 3):g}"


def _readings(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Row]:
    def of(station: Station) -> Iterator[tuple[int, Row]]:
        with db.read() as connection:
            unsure = {each.id for each in streams.every(connection, station.id) if each.live and not each.clock_synced}
        for chunk in readings.chunks(db, station, start, stop, size=max(readings.CHUNK // len(chosen), 100)):
            moments = chunk["time"].astype(np.int64)
            stamps = [f"{each.removesuffix('.000')}+00:00" for each in moments.astype("M8[ms]").astype(str).tolist()]
            cells = [_worded(chunk[key], _number) for key in _VALUES]
            clock = _worded(chunk["stream"], lambda stream: "unsynced" if stream in unsure else "")
            rows = zip(stamps, [safe_text(station.id)] * len(stamps), *cells, clock, strict=True)
            yield from zip(moments.tolist(), rows, strict=True)

    return _in_time_order(map(of, chosen))


def _hourly(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Row]:
    def of(station: Station) -> Iterator[tuple[int, Row]]:
        with db.read() as connection:
            span = hours.span(connection, station)
        if span:
            step = max(_ROWS_AT_ONCE // len(chosen), 24) * times.HOUR
            for begin in range(max(start, span[0]), min(stop, span[1] + 1), step):
                with db.read() as connection:
                    found = hours.between(connection, station, begin, min(stop, begin + step))
                yield from ((hour.time, row) for hour in found if (row := _hour_row(station, hour)))

    return _in_time_order(map(of, chosen))


def _hour_row(station: Station, hour: Hour) -> Row | None:
    air = (hour.temperature, hour.temperature_min, hour.temperature_max, hour.humidity, hour.wet)
    coverage = min((share for share in (hour.temperature_coverage, hour.humidity_coverage) if share), default=0)
    if hour.stuck:
        air, coverage = (None,) * 5, 0
    if all(value is None for value in (*air, hour.soil, hour.light)):
        return None
    return times.iso(hour.time), safe_text(station.id), *map(_number, (*air, coverage, hour.soil, hour.light))


def _raw(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Row]:
    """Stream by stream. A file's lines have no time of their own, so a range takes the blocks that it touches."""
    with db.read() as connection:
        found = [stream for station in chosen for stream in streams.every(connection, station.id)]
    for stream in sorted(found, key=lambda each: each.start or each.created):
        for time, n, data in (_live_lines if stream.live else _file_lines)(db, stream, start, stop):
            text = data.removesuffix(b"\r").decode(errors="backslashreplace")
            yield time, safe_text(stream.station), stream.id, n, safe_text(text)


def _live_lines(db: Database, stream: Stream, start: int, stop: int) -> Iterator[tuple[str, int, bytes]]:
    done = 0
    while True:
        with db.read() as connection:
            found = lines.live_after(connection, stream, done)
        if not found:
            return
        done = found[-1].n
        for line in found:
            if start <= (time := stream.time_of(line)) < stop:
                yield times.iso(time), line.n, line.data


def _file_lines(db: Database, stream: Stream, start: int, stop: int) -> Iterator[tuple[str, int, bytes]]:
    everything = (start, stop) == (times.EARLIEST, times.LATEST)
    first = 1
    while True:
        with db.read() as connection:
            block = next(iter(list(lines.blocks(connection, stream, first, first))), None)
        if block is None:
            return
        if everything or (
            block.start is not None and block.stop is not None and start < block.stop and block.start < stop
        ):
            yield from (("", n, data) for n, data in enumerate(packing.unpack_file(block.data), block.first))
        first = block.last + 1


_TABLES: dict[Table, Callable[[Database, Sequence[Station], int, int], Iterator[Row]]] = {
    "raw": _raw,
    "readings": _readings,
    "hourly": _hourly,
    "risk": risk.export_rows,
}
