"""Lines that are made once and read several times, kept in a temporary file so that memory does not grow."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator


class Spool:
    """Gives its lines in the order of their keys, and those with equal keys in the order that they came."""

    def __init__(self, lines: Iterable[tuple[int, bytes]]) -> None:
        # An upload is planned in one thread and stored in another.
        self._db = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute("CREATE TABLE lines (key, n, line, PRIMARY KEY (key, n)) WITHOUT ROWID")
        rows = ((key, n, line) for n, (key, line) in enumerate(lines))
        self._db.executemany("INSERT INTO lines VALUES (?, ?, ?)", rows)

    def lines(self) -> Iterator[bytes]:
        for (line,) in self._db.execute("SELECT line FROM lines ORDER BY key, n"):
            yield line
