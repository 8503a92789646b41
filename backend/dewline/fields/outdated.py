"""The `crops` and `rederive` jobs, which redo what an edited crop file or a new release has made outdated.

Both only announce a change on `records`. The usual jobs do the work, so the result is that of a rebuild.
"""

import sqlite3
from collections.abc import Callable

from dewline import changes, fields, stores, times
from dewline.agronomy import versions
from dewline.agronomy.crops import Crops
from dewline.agronomy.findings import Finding, finding
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.locales import message

# The most that is derived again in one go. New readings are summarised between pieces.
PIECE_LENGTH = 30 * times.DAY
PIECE_STATIONS = 10


def watch_crops(db: Database, crops: Crops, run: Run) -> None:
    """Have the risk worked out again for the fields whose crop file has changed."""
    if not (edited := edited_crops(db, crops)):
        raise Skip(message("skip.no_crop_changed"))
    run.on_commit(lambda connection: announce_crops(connection, edited))


def edited_crops(db: Database, crops: Crops) -> dict[str, str]:
    """The crops in use whose files are not as last seen, with their fingerprints."""
    with db.read() as connection:
        known = connection.execute("SELECT DISTINCT crop, fingerprint FROM fields LEFT JOIN crop_versions USING (crop)")
        return {name: fingerprint for name, seen in known if (fingerprint := crops.fingerprint(name)) != seen}


def announce_crops(connection: sqlite3.Connection, edited: dict[str, str]) -> None:
    # A crop that was never seen has no risk from an older file to replace.
    redo = {name for name, seen in connection.execute("SELECT * FROM crop_versions") if seen != edited.get(name, seen)}
    connection.executemany("REPLACE INTO crop_versions VALUES (?, ?)", edited.items())
    affected = [field for field in fields.every(connection) if field.crop in redo] if redo else []
    changes.announce(connection, stores.records, [Change(field.station, field=field.id) for field in affected])


def mark_stations(db: Database) -> bool:
    """Mark every station as outdated if the stored versions are not this release's. Says whether any was marked."""
    with db.read() as connection:
        if connection.execute("SELECT * FROM derived_versions").fetchone() == (versions.HOURS, versions.RISK):
            return False
    # When only the risk's version differs, no hours are added to those that remain to be done.
    query = """REPLACE INTO outdated_stations SELECT id, iif(hours = ?, coalesce(stop, ?), ?)
        FROM derived_versions, stations LEFT JOIN outdated_stations ON station = id"""
    with db.write() as connection:
        marked = connection.execute(query, (versions.HOURS, times.EARLIEST, times.LATEST)).rowcount
        connection.execute("UPDATE derived_versions SET hours = ?, risk = ?", (versions.HOURS, versions.RISK))
    return marked > 0


def rederive(db: Database, run_jobs: Callable[[], None], run: Run) -> None:
    """After an update, work out the hours and risk again, newest first."""
    if not next_pieces(db):
        raise Skip(message("skip.nothing_outdated"))
    finish(db, run_jobs)


def finish(db: Database, run_jobs: Callable[[], None]) -> None:
    """A piece is marked done only once the jobs have run on it, so a restart repeats one piece at most."""
    while pieces := next_pieces(db):
        with db.write() as connection:
            changes.announce(connection, stores.records, pieces)
        run_jobs()
        with db.write() as connection:
            query = "UPDATE outdated_stations SET stop = min(stop, ?2) WHERE station = ?1"
            connection.executemany(query, (piece[:2] for piece in pieces))
            last = [(piece.station,) for piece in pieces if piece.start == times.EARLIEST]
            connection.executemany("DELETE FROM outdated_stations WHERE station = ?", last)


def next_pieces(db: Database) -> list[Change]:
    """The newest ranges that remain. A station's last piece starts at EARLIEST, which redoes all of its risk."""
    query = """SELECT id, ifnull((SELECT max(time) - ? FROM hours WHERE station = number AND time < stop), ?), stop
        FROM outdated_stations JOIN stations ON id = station ORDER BY stop DESC, id LIMIT ?"""
    with db.read() as connection:
        return [Change(*row) for row in connection.execute(query, (PIECE_LENGTH, times.EARLIEST, PIECE_STATIONS))]


def findings(connection: sqlite3.Connection) -> list[Finding]:
    (count,) = connection.execute("SELECT count(*) FROM outdated_stations").fetchone()
    return [finding("rederiving", "hint", count=count)] if count else []
