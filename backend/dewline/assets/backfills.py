"""Backfills: runs of one job on events that are made up for it alone, a piece to a run.

The pieces wait in the database, so any worker goes on with them, also after a restart.
"""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any

from dewline.assets import events, store
from dewline.assets.events import Asset, Event
from dewline.assets.jobs import Piece
from dewline.assets.rules import Moment
from dewline.errors import BadInput


def start(
    connection: sqlite3.Connection, job: str, request: Mapping[str, str | None], pieces: Sequence[Mapping[str, Any]]
) -> None:
    """Queue the pieces, each as the `extras` of a `Piece`. Repeating an unfinished request takes it up again."""
    state = store.load(connection, job)
    if state.paused:
        raise BadInput("error.job.backfill_paused", job=job)
    if not state.pieces_left:
        connection.executemany("INSERT INTO asset_pieces VALUES (NULL, ?, ?)", [(job, json.dumps(p)) for p in pieces])
        state.backfill, state.pieces, state.pieces_left = request, len(pieces), len(pieces)
    elif state.backfill != request:
        raise BadInput("error.job.backfill_unfinished", job=job)
    state.piece_attempts = 0
    store.save(connection, job, state)


def cancel(connection: sqlite3.Connection, job: str) -> int:
    """Drop the pieces that are left, and say how many. A run in progress ends as it began."""
    state = store.load(connection, job)
    if not (left := state.pieces_left):
        raise BadInput("error.job.no_backfill", job=job)
    connection.execute("DELETE FROM asset_pieces WHERE job = ?", (job,))
    state.backfill, state.pieces, state.pieces_left, state.piece_attempts = None, 0, 0, 0
    store.save(connection, job, state)
    return left


def next_piece(connection: sqlite3.Connection, job: str) -> Piece:
    ((number, extras),) = connection.execute(
        "SELECT id, extras FROM asset_pieces WHERE job = ? ORDER BY id LIMIT 1", (job,)
    )
    return Piece(number, json.loads(extras))


def remove_piece(connection: sqlite3.Connection, piece: Piece) -> bool:
    """Say whether it was still there."""
    return bool(connection.execute("DELETE FROM asset_pieces WHERE id = ?", (piece.id,)).rowcount)


def events_of(connection: sqlite3.Connection, piece: Piece, moment: Moment) -> list[Event]:
    real = events.by_id(connection, (moment.newest.get(uri, 0) for uri, extra in piece.extras.items() if extra is None))
    return real + made_up(piece.extras, moment.now)


def made_up(extras: Mapping[str, dict[str, Any] | None], time: int) -> list[Event]:
    """A piece's own events. They are not in the log, or other jobs would run on them too, so their id is 0."""
    return [Event(0, Asset(uri), time, extra, None) for uri, extra in extras.items() if extra is not None]
