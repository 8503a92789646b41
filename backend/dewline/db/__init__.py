"""The hub's SQLite file: connections, migrations and backups. Each feature keeps its own SQL."""

from dewline.db.database import Database

__all__ = ["Database"]
