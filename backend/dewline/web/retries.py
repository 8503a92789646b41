"""A request that is sent again with the same `Idempotency-Key` changes nothing, and gets the first one's reply."""

import hashlib
import threading
from collections.abc import Callable
from sqlite3 import Connection

from flask import Request

from dewline import times
from dewline.hub import Hub
from dewline.web.problems import Refusal

HEADER = "Idempotency-Key"
REMEMBERED = times.DAY

OnChange = Callable[[Connection], None]


class Retries:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        # A retry may come while the first try is still waiting for its jobs.
        self._lock = threading.Lock()

    def reply(self, request: Request, work: Callable[[OnChange], str]) -> str:
        """The JSON that `work` gave, now or before. It must call its argument in the transaction of its change."""
        key, body = _digest(f"{request.path} {request.headers[HEADER]}".encode()), _digest(request.get_data())
        now = self._hub.now()

        def remember(connection: Connection) -> None:
            connection.execute("DELETE FROM keyed_requests WHERE abs(time - ?) > ?", (now, REMEMBERED))
            connection.execute("INSERT INTO keyed_requests VALUES (?, ?, ?, NULL)", (key, now, body))

        with self._lock:
            if (reply := self._earlier_reply(key, body, now)) is None:
                reply = work(remember)
                with self._hub.db.write(durable=False) as connection:
                    connection.execute("UPDATE keyed_requests SET reply = ? WHERE key = ?", (reply, key))
            return reply

    def _earlier_reply(self, key: bytes, body: bytes, now: int) -> str | None:
        query = "SELECT body, reply FROM keyed_requests WHERE key = ? AND abs(time - ?) <= ?"
        with self._hub.db.read() as connection:
            if not (found := connection.execute(query, (key, now, REMEMBERED)).fetchone()):
                return None
        if found[0] != body:
            raise Refusal(409, "saved_otherwise")
        if found[1] is None:
            raise Refusal(409, "saved_already")
        return str(found[1])


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]
