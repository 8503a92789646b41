"""A hub's database and its two consumers, with no jobs behind them."""

from dewline import settings as deployment
from dewline import stations
from dewline.db import Database, database
from dewline.fields import first_field
from dewline.observations import consumers
from dewline.observations.consumers import HistoryConsumer, LiveConsumer
from dewline.observations.live import SqliteLive
from dewline_edge.event import Line, RawEvent
from tests.support.serial import frame

START = 1_741_996_800_000


def event(*numbers, station="north", stream="first", **values):
    """Frames 10 s apart, each with its number as its soil count."""
    lines = [Line(n, START + n * 10_000, n * 10_000, True, frame(n, soil=n % 1024, **values)) for n in numbers]
    return RawEvent(station, stream, "boot-1", lines)


class Consumers:
    def __init__(self, folder, store=None):
        self.settings = deployment.load(folder, {}, tz="UTC")
        self.db = Database(folder / database.FILE_NAME)
        self.store = store or SqliteLive()
        self.history = HistoryConsumer(self.db, self.settings, first_field("soybean"))
        self.live = LiveConsumer(self.db, self.store, self.settings)

    def query(self, sql, *values):
        with self.db.read() as connection:
            return connection.execute(sql, values).fetchall()

    def stored(self):
        """The soil count of every reading, oldest first."""
        return [soil for (soil,) in self.query("SELECT soil_raw FROM readings ORDER BY time")]

    def events(self, asset):
        return self.query("SELECT count(*) FROM asset_events WHERE asset = ?", asset.uri)[0][0]

    def recent(self, span=0, station="north"):
        with self.db.read() as connection:
            return self.store.recent(connection, stations.get(connection, station), span)

    def set_aside(self):
        with self.db.read() as connection:
            return consumers.newest_set_aside(connection)[::-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.store.close()
        self.db.close()
