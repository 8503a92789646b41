"""What a worn card does to a database."""

import sqlite3
from contextlib import closing


def zero_page(path, table, kind="leaf", place=-1):
    """Overwrite one of a table's pages, which are counted in the order of its rows."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        query = "SELECT pgoffset, pgsize FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path"
        offset, size = db.execute(query, (table, kind)).fetchall()[place]
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(bytes(size))


def spoil_block(farm, place):
    """Zero the end of a block of raw lines. SQLite's own check does not see this."""
    with farm.hub.db.write() as connection:
        row, data = connection.execute("SELECT rowid, data FROM blocks ORDER BY stream, first").fetchall()[place]
        connection.execute("UPDATE blocks SET data = ? WHERE rowid = ?", (data[:-40] + bytes(40), row))
