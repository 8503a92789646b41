"""What each run wrote, with its traceback: bounded in length, and in number for each job."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

HEAD_BYTES = 8_000
TAIL_BYTES = 24_000
KEEP_LOGS = 100
FORMAT = "%(levelname)s %(message)s"


class Output:
    """Keeps the start and the end of what is written to it. The end is where a traceback is."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._dropped = 0

    def write(self, data: bytes | str) -> None:
        self._kept += data.encode(errors="replace") if isinstance(data, str) else data
        excess = max(len(self._kept) - HEAD_BYTES - TAIL_BYTES, 0)
        del self._kept[HEAD_BYTES : HEAD_BYTES + excess]
        self._dropped += excess

    def __str__(self) -> str:
        gap = f"\n[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
        return (self._kept[:HEAD_BYTES] + gap + self._kept[HEAD_BYTES:]).decode(errors="replace")

    @contextmanager
    def copying_log(self) -> Iterator[None]:
        """Take a copy of what Dewline logs in this thread meanwhile."""
        handler, thread, logger = logging.StreamHandler(self), threading.get_ident(), logging.getLogger("dewline")
        handler.setFormatter(logging.Formatter(FORMAT))
        handler.addFilter(lambda record: record.thread == thread)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)


def save(connection: sqlite3.Connection, job: str, run: int, text: str) -> None:
    connection.execute("INSERT INTO asset_logs VALUES (?, ?, ?)", (run, job, text))
    old = "SELECT run FROM asset_logs WHERE job = ? ORDER BY run DESC LIMIT -1 OFFSET ?"
    connection.execute(f"DELETE FROM asset_logs WHERE run IN ({old})", (job, KEEP_LOGS))


def load(connection: sqlite3.Connection, run: int) -> str:
    return "".join(text for (text,) in connection.execute("SELECT text FROM asset_logs WHERE run = ?", (run,)))
