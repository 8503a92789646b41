"""Telling a damaged database from one that is only busy, full or unreadable."""

import sqlite3
import zlib


class DamagedBlock(sqlite3.DatabaseError):
    """A block of raw lines fails its checksum."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def in_structure(connection: sqlite3.Connection) -> str | None:
    """SQLite's first complaint about the file. Only a restore cures one."""
    try:
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError):  # busy or unreadable, which says nothing of the contents
            raise
        return str(error)
    return None if verdict == "ok" else str(verdict).splitlines()[-1]


def in_blocks(connection: sqlite3.Connection) -> list[tuple[int, int, int]]:
    """The stream, first line and last line of each damaged block. SQLite's own check never looks inside one."""
    rows = connection.execute("SELECT stream, first, last, data FROM blocks")
    return [(stream, first, last) for stream, first, last, data in rows if not is_sound(data)]


def inflate(block: bytes) -> bytes:
    try:
        return zlib.decompress(block)
    except (zlib.error, TypeError):
        raise DamagedBlock("a block of raw lines fails its checksum") from None


def is_sound(block: bytes) -> bool:
    try:
        return bool(inflate(block))
    except DamagedBlock:
        return False
