"""What the hub keeps. Each module is plain functions over a connection from `Database`."""

from dewline.db.database import Database

__all__ = ["Database"]
