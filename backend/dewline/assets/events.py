"""Assets, the conditions that `&` and `|` make of them, and the log of their events.

Writers only append to the log. Each job reads it from a position of its own.
"""

import json
import math
import re
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache, partial
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from dewline import times
from dewline.errors import BadInput

Duration = timedelta | float
MAX_SECONDS = 10 * 366 * 86_400
MAX_URI = 1500
MAX_EXTRA = 1_000_000
MAX_DEPTH = 50
_BETWEEN = """id > ? AND id <= ? AND asset IN (SELECT value FROM json_each(?))
    AND id NOT IN (SELECT value FROM json_each(?))"""


def seconds(duration: Duration, option: str) -> float:
    value = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if not isinstance(value, int | float) or not 0 <= value <= MAX_SECONDS:
        raise BadInput("error.job.duration", option=option, value=repr(duration))
    return float(value)


class Condition(ABC):
    @property
    @abstractmethod
    def assets(self) -> tuple["Asset", ...]:
        """Every asset named, once, in the order written."""

    @abstractmethod
    def missing(self, updated: Container[str]) -> "Condition | None":
        """What is still awaited once these URIs have been updated. None means that the condition is met."""

    def __and__(self, other: "Condition") -> "Condition":
        return combine("&", [self, other]) if isinstance(other, Condition) else NotImplemented

    def __or__(self, other: "Condition") -> "Condition":
        return combine("|", [self, other]) if isinstance(other, Condition) else NotImplemented

    def __bool__(self) -> bool:
        # `a and b` would quietly mean `b`.
        raise BadInput("error.asset.and_or")


class Asset(Condition):
    """A name for some data. Two assets with one URI are the same asset."""

    def __init__(self, uri: str, *, fresh_for: Duration | None = None) -> None:
        self.uri = _normalise(uri)
        self.name = self.uri.partition("?")[0].rstrip("/").rpartition("/")[2] or self.uri
        self.fresh_for = None if fresh_for is None else seconds(fresh_for, f"fresh_for ({self.uri})")

    @property
    def assets(self) -> tuple["Asset", ...]:
        return (self,)

    def missing(self, updated: Container[str]) -> Condition | None:
        return None if self.uri in updated else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Asset) and other.uri == self.uri

    def __hash__(self) -> int:
        return hash(self.uri)

    def __reduce__(self) -> tuple[Any, ...]:
        # As a plain Asset, since the hub cannot import a subclass from a user's file.
        return partial(Asset, fresh_for=self.fresh_for), (str(self.uri),)

    def __repr__(self) -> str:
        return f"Asset({self.uri!r})"

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Combination(Condition):
    operator: str
    parts: tuple[Condition, ...]

    @property
    def assets(self) -> tuple[Asset, ...]:
        return tuple(dict.fromkeys(asset for part in self.parts for asset in part.assets))

    def missing(self, updated: Container[str]) -> Condition | None:
        unmet = [rest for part in self.parts if (rest := part.missing(updated)) is not None]
        if not unmet or (self.operator == "|" and len(unmet) < len(self.parts)):
            return None
        return combine(self.operator, unmet)

    def __str__(self) -> str:
        return f" {self.operator} ".join(str(part) if isinstance(part, Asset) else f"({part})" for part in self.parts)


def combine(operator: str, parts: list[Condition]) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        flat.extend(part.parts if isinstance(part, Combination) and part.operator == operator else [part])
    return flat[0] if len(flat) == 1 else Combination(operator, tuple(flat))


def _normalise(uri: str) -> str:
    """Drop what Airflow drops (credentials, a trailing slash, the fragment), so both agree on what is one asset."""
    malformed = BadInput("error.asset.uri", uri=f"{uri!r:.100}", most=MAX_URI)
    if not isinstance(uri, str) or len(uri) > MAX_URI or not re.fullmatch(r"[!-~]+", uri):
        raise malformed
    try:
        parts = urlsplit(uri)
    except ValueError:
        raise malformed from None
    if parts.scheme == "airflow":
        raise BadInput("error.asset.reserved", uri=uri)
    if "://" not in uri:
        return uri
    host = parts.netloc.rpartition("@")[2]
    if not parts.scheme or not (host or parts.path.strip("/")):
        raise malformed
    query = urlencode(sorted(parse_qsl(parts.query, keep_blank_values=True)))
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}{'?' if query else ''}{query}"


@dataclass(frozen=True)
class Source:
    """The run that emitted an event."""

    job: str
    run: int


@dataclass(frozen=True)
class Event:
    """An update of an asset. `time` is in milliseconds since the epoch; `source` is None unless a job emitted it."""

    id: int
    asset: Asset
    time: int
    extra: dict[str, Any]
    source: Source | None


def record(
    connection: sqlite3.Connection,
    asset: Asset,
    extra: Mapping[str, Any] | None = None,
    *,
    time: int | None = None,
    source: Source | None = None,
) -> int:
    """Add an event to the caller's transaction, and return its id. `time` is now by default."""
    job, run = (source.job, source.run) if source else (None, None)
    values = (asset.uri, times.now() if time is None else time, _encode(asset, extra), job, run)
    return int(connection.execute("INSERT INTO asset_events VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid or 0)


def last_id(connection: sqlite3.Connection) -> int:
    """The newest event's id, or 0. It only ever grows."""
    return int(connection.execute("SELECT coalesce(max(id), 0) FROM asset_events").fetchall()[0][0])


def select(connection: sqlite3.Connection, where: str, values: Sequence[object]) -> list[Event]:
    rows = connection.execute(f"SELECT id, asset, time, extra, job, run FROM asset_events WHERE {where}", values)
    return [
        Event(number, _asset(uri), time, _decode(extra), Source(job, run) if job else None)
        for number, uri, time, extra, job, run in rows
    ]


def between(
    connection: sqlite3.Connection, uris: list[str], after: int, upto: int, but: Sequence[int] = (), limit: int = -1
) -> list[Event]:
    """The events of these assets with after < id <= upto, `but` for some, oldest first."""
    values = (after, upto, json.dumps(uris), json.dumps(but), limit)
    return select(connection, f"{_BETWEEN} ORDER BY id LIMIT ?", values)


def count(connection: sqlite3.Connection, uris: list[str], after: int, upto: int, but: Sequence[int] = ()) -> int:
    values = (after, upto, json.dumps(uris), json.dumps(but))
    return int(connection.execute(f"SELECT count(*) FROM asset_events WHERE {_BETWEEN}", values).fetchall()[0][0])


def by_id(connection: sqlite3.Connection, ids: Iterable[int]) -> list[Event]:
    return select(connection, "id IN (SELECT value FROM json_each(?)) ORDER BY id", (json.dumps(list(ids)),))


_asset = lru_cache(maxsize=256)(Asset)


def _encode(asset: Asset, extra: Mapping[str, Any] | None) -> str:
    try:
        text = json.dumps({} if extra is None else _plain({**extra}), separators=(",", ":"), allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise BadInput("error.asset.extra", uri=asset.uri, problem=str(error)) from None
    if len(text) > MAX_EXTRA:
        raise BadInput("error.asset.extra_size", uri=asset.uri, size=len(text), most=MAX_EXTRA)
    return text


def _plain(value: Any, depth: int = 0) -> Any:
    """The value with NumPy's and pandas' own as JSON has them. They are known by their looks, to import neither."""
    if isinstance(value, str):
        return value
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested over {MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {_plain(key): _plain(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, depth + 1) for each in value]
    if type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        # In nanoseconds, a time or a duration would come out as a bare integer.
        timed = value.dtype.kind in "Mm"
        return _plain((value.astype(f"{value.dtype.kind}8[us]") if timed else value).tolist(), depth + 1)
    return value


def _decode(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except RecursionError:  # an earlier release stored any depth
        return {}
