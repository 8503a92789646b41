"""A whole hub on a clock of the test's own, fed as a bridge would feed it."""

import csv
import io
import math
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

from dewline import exports, settings, stations, times
from dewline.db import database
from dewline.formats import frame
from dewline.hub import Hub
from dewline.observations import health, hours
from dewline.times import DAY, HOUR, MINUTE
from dewline_edge.event import Line, RawEvent

START = times.parse("2025-03-01")


def fair(time):
    """An ordinary day with a wet night, as (temperature, humidity, soil, light)."""
    warmth = math.cos(2 * math.pi * (time % DAY - 14 * HOUR) / DAY)
    sun = max(math.cos(2 * math.pi * (time % DAY - 12 * HOUR) / DAY), 0)
    return round(22 + 5 * warmth, 1), min(round(78 - 22 * warmth), 97), 500 + time // HOUR % 3, round(20 + 900 * sun)


@cache
def _empty_database():
    """Migrated once, as that takes longer than most tests do."""
    with tempfile.TemporaryDirectory() as folder:
        database.Database(path := Path(folder, database.FILE_NAME)).close()
        return path.read_bytes()


class Farm:
    def __init__(self, folder, **flags):
        self.time = START
        is_new = not any(folder.glob("*"))
        chosen = settings.load(folder, {}, **{"tz": "UTC"} | flags)
        if is_new:
            (folder / database.FILE_NAME).write_bytes(_empty_database())
        self.hub = Hub(chosen, lambda: self.time)
        self.history = self.hub.history_consumer()
        self._numbers = {}

    def lines(self, stamped, station="north", stream="first"):
        """Number some (time, data) as the stream's next lines, stamped by a true clock."""
        numbers = self._numbers.setdefault((station, stream), count(1))
        return [Line(next(numbers), time, time - START + DAY, True, data) for time, data in stamped]

    def send(self, lines, station="north", stream="first", boot="boot", report=None):
        self.time = max([self.time, *(line.time for line in lines)])
        self.history.store([RawEvent(station, stream, boot, lines, report)])

    def measure(self, weather, duration, *, start=START, step=5 * MINUTE, station="north", stream="first"):
        """Send frames of `weather(time)` and let the jobs run."""
        stamped = [(time, frame.encode(1, 0, *weather(time))) for time in range(start, start + duration, step)]
        self.send(self.lines(stamped, station, stream), station, stream)
        self.hub.run_pending_jobs()

    def export(self, table, start=times.EARLIEST, stop=times.LATEST):
        with self.hub.db.read() as connection:
            everyone = stations.every(connection)
        return list(csv.DictReader(io.StringIO("".join(exports.as_csv(self.hub.db, table, everyone, start, stop)))))

    def column(self, table, name):
        return [float(row[name]) if row[name] else None for row in self.export(table)]

    def health(self, station="north"):
        with self.hub.db.read() as connection:
            return health.of(connection, stations.get(connection, station), self.time)

    def notices(self, station="north"):
        return {notice.kind: notice.severity for notice in self.health(station).findings}

    def derived(self):
        """All that a rebuild works out again."""
        self.hub.run_pending_jobs()
        with self.hub.db.read() as connection:
            inner = [
                (hours.between(connection, each, times.EARLIEST, times.LATEST), hours.findings(connection, each.id))
                for each in stations.every(connection)
            ]
        return self.export("readings"), inner, self.export("risk")

    def rebuilt(self):
        """The same, from nothing but the raw lines and the records."""
        with self.hub.db.write() as connection:
            for table in ("readings", "hours", "findings"):
                connection.execute(f"DELETE FROM {table}")
        self.hub.rebuild()
        return self.derived()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hub.close()
