"""The tables that can be exported, oldest first. They stream in short reads, so a slow reader holds up nothing."""

import csv
import heapq
import math
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np

from dewline import stations, times
from dewline.agronomy.quality import AIR
from dewline.channels import CHANNELS, FIRST_VALUES
from dewline.db import Database
from dewline.fields import decisions, record_text, risk, water
from dewline.formats.cells import safe_text
from dewline.observations import hours, lines, readings, streams
from dewline.observations.streams import Stream
from dewline.stations import Station

Table = Literal["raw", "readings", "hourly", "risk", "advice", "water", "records"]
Row = Sequence[Any]

# A new channel's column comes last, so that the released ones keep their places.
_LATER = [name for name in CHANNELS if name not in FIRST_VALUES]
_AIR_FIGURES = ("temperature", "temperature_min", "temperature_max", "humidity", "wet")
HEADERS: dict[Table, Row] = {
    "raw": ("time", "station", "stream", "n", "line"),
    "readings": ("time", "station", *FIRST_VALUES, "clock", *_LATER),
    "hourly": (
        "time",
        "station",
        *_AIR_FIGURES,
        "coverage",
        *(name for name in CHANNELS if name not in AIR),
        "wet_from",
    ),
    "risk": ("field", "model", "date", "value", "total", "level"),
    "advice": decisions.EXPORTED,
    "records": record_text.EXPORTED,
    "water": ("field", *water.EXPORTED),
}
# `time` is in milliseconds, and any other column is a number.
TEXT_COLUMNS = ("station", "line", "clock", "wet_from", *decisions.EXPORTED, *record_text.EXPORTED_TEXT)
ROWS_AT_ONCE = 2000


def choose(connection: sqlite3.Connection, names: Iterable[str], hub_zone: str) -> tuple[list[Station], str]:
    """The stations named, or all of them, and the zone of their dates: the hub's when theirs differ."""
    chosen = [stations.get(connection, name) for name in dict.fromkeys(names)] or stations.every(connection)
    zones = {each.zone for each in chosen}
    return chosen, zones.pop() if len(zones) == 1 else hub_zone


def batches(db: Database, table: Table, chosen: Sequence[Station], start: int, stop: int) -> Iterator[list[Row]]:
    """The stations' rows from `start` up to `stop`, a few thousand at a time."""
    rows = _TABLES[table](db, chosen, start, stop)
    return iter(lambda: list(islice(rows, ROWS_AT_ONCE)), [])


def as_csv(db: Database, table: Table, chosen: Sequence[Station], start: int, stop: int) -> Iterator[str]:
    yield ",".join(HEADERS[table]) + "\n"
    for batch in batches(db, table, chosen, start, stop):
        rows: list[str] = []
        columns = map(_cells, HEADERS[table], zip(*batch, strict=True))
        # The writer quotes only the line breaks that its rows end with. So they end with both, and then lose the CR.
        csv.writer(SimpleNamespace(write=rows.append), lineterminator="\r\n").writerows(zip(*columns, strict=True))
        # In small pieces, since the server keeps several waiting for each slow client.
        for first in range(0, len(rows), 256):
            yield "".join(f"{row[:-2]}\n" for row in rows[first : first + 256])


def _cells(column: str, values: Sequence[Any]) -> Iterable[str]:
    if column != "time":
        return map(_text if column in TEXT_COLUMNS else _number, values)
    stamps = np.array(values, "M8[ms]").astype(str).tolist()
    return ("" if each == "NaT" else f"{each.removesuffix('.000')}+00:00" for each in stamps)


_text = lru_cache(256)(safe_text)


@lru_cache(4096)  # sensors repeat their values
def _number(value: float | None) -> str:
    return "" if value is None or math.isnan(value) else f"{value:.10g}"


def _readings(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Row]:
    def of(station: Station) -> Iterator[Row]:
        with db.read() as connection:
            unsure = [each.id for each in streams.every(connection, station.id) if each.live and not each.clock_synced]
        for chunk in readings.chunks(db, station, start, stop, size=max(5 * ROWS_AT_ONCE // len(chosen), 10)):
            columns = {name: np.where(np.isnan(values), None, values) for name, values in chunk.items()}  # type: ignore[call-overload]
            columns["time"], columns["station"] = chunk["time"].astype(np.int64), np.full(len(chunk["n"]), station.id)
            columns["clock"] = np.where(np.isin(chunk["stream"], unsure), "unsynced", "")
            yield from zip(*(columns[name].tolist() for name in HEADERS["readings"]), strict=True)

    return iter(heapq.merge(*map(of, chosen), key=itemgetter(0)))


def _hourly(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Row]:
    def of(station: Station) -> Iterator[Row]:
        with db.read() as connection:
            first, last = hours.span(connection, station) or (0, -1)
        step = max(ROWS_AT_ONCE // len(chosen), 24) * times.HOUR
        for begin in range(max(start, first), min(stop, last + 1), step):
            with db.read() as connection:
                found = hours.between(connection, station, begin, min(stop, begin + step))
            for hour in found:
                row = {name: hour.get(name) for name in HEADERS["hourly"][2:]}
                is_void = hour.stuck or hour.doubtful
                row |= dict.fromkeys((*_AIR_FIGURES, "wet_from") if is_void else ())
                if any(value is not None for value in row.values()):
                    shares = (hour.get(f"{name}_coverage") for name in AIR if not is_void)
                    row["coverage"] = min(filter(None, shares), default=0)
                    *figures, wet_from = row.values()
                    yield hour.time, station.id, *(each and round(each, 3) for each in figures), wet_from or ""

    return iter(heapq.merge(*map(of, chosen), key=itemgetter(0)))


def _raw(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Row]:
    """Stream by stream. A file's lines have no time of their own, so a range takes the blocks that it touches."""
    with db.read() as connection:
        found = [stream for station in chosen for stream in streams.every(connection, station.id)]
    for stream in sorted(found, key=lambda each: each.start or each.created):
        for time, n, data in (_live_lines if stream.live else _file_lines)(db, stream, start, stop):
            yield time, stream.station, stream.id, n, data.removesuffix(b"\r").decode(errors="backslashreplace")


def _live_lines(db: Database, stream: Stream, start: int, stop: int) -> Iterator[tuple[int | None, int, bytes]]:
    done = 0
    while True:
        with db.read() as connection:
            found = lines.live_after(connection, stream, done)
        if not found:
            return
        done = found[-1].n
        for line in found:
            if start <= (time := stream.time_of(line)) < stop:
                yield time, line.n, line.data


def _file_lines(db: Database, stream: Stream, start: int, stop: int) -> Iterator[tuple[int | None, int, bytes]]:
    everything = (start, stop) == (times.EARLIEST, times.LATEST)
    first = 1
    while True:
        with db.read() as connection:
            block = lines.block_from(connection, stream, first)
        if block is None:
            return
        if everything or (
            block.start is not None and block.stop is not None and start < block.stop and block.start < stop
        ):
            yield from ((None, n, data) for n, data in enumerate(lines.of_file(block), block.first))
        first = block.last + 1


_TABLES: dict[Table, Callable[[Database, Sequence[Station], int, int], Iterator[Row]]] = {
    "raw": _raw,
    "readings": _readings,
    "hourly": _hourly,
    "risk": risk.export_rows,
    "advice": decisions.export_rows,
    "water": water.export_rows,
    "records": record_text.export_rows,
}
