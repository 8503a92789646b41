"""The live store on Redis, which holds each station's newest readings from before SQLite has them.

Only what is newer than SQLite's last reading is ever served from here. So a Redis that is down, emptied, behind or
full of holes can make an answer a moment later, and never wrong.
"""

import json
import logging
import math
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.client import Pipeline
from redis.connection import parse_url
from redis.retry import Retry

from dewline import times
from dewline.assets import events
from dewline.channels import LATER_VALUES
from dewline.errors import BadInput
from dewline.formats import Reading
from dewline.observations import misdated, readings
from dewline.stations import Station
from dewline_edge import certificates

log = logging.getLogger(__name__)

# An hour, at a reading every 5 s or more.
KEPT = 720
KEPT_SECONDS = 3600
# Hosted plans count every command, so a set is trimmed and its life renewed only after this long, or so many readings.
UPKEEP_SECONDS = 600
UPKEEP_READINGS = 120
TIMEOUT_SECONDS = 1.0
# After a failure Redis is left alone, or every request would wait for the timeout or use up a quota.
REST_SECONDS = 10.0
REMEMBERED = 2048


class _Upkeep(NamedTuple):
    """When a station's set was last trimmed, and how many readings it has had since."""

    key: str = ""
    time: float = -math.inf
    readings: int = 0


class RedisLive:
    def __init__(self, url: str, ca_file: Path | None = None, now: Callable[[], float] = time.monotonic) -> None:
        self._redis = redis.Redis(connection_pool=_pool(url, ca_file))
        self._now = now
        self._problem: str | None = None
        self._rest_until = -math.inf
        self._upkeep: dict[str, _Upkeep] = {}  # by station
        self._remembered = lru_cache(REMEMBERED)(self._fetch)

    def put(self, new: Mapping[Station, Sequence[Reading]]) -> None:
        if not new or self._now() < self._rest_until:
            return
        try:
            with self._redis.pipeline(transaction=False) as pipeline:
                upkeep = {station.id: self._queue(pipeline, station, each) for station, each in new.items()}
                pipeline.execute()
        except (redis.RedisError, OSError) as error:
            self._fail(error)
        else:
            self._upkeep |= upkeep
            self._recover()
        self._remembered.cache_clear()

    def recent(self, connection: sqlite3.Connection, station: Station, span: int) -> list[Reading]:
        stored = readings.last_time(connection, station)
        ahead = self._ahead(_key(station), times.EARLIEST if stored is None else stored, events.last_id(connection))
        stop = misdated.believed(connection, station).stop
        ahead = [reading for reading in ahead if reading.time < stop]
        last = ahead[-1].time if ahead else stored
        if last is None:
            return []
        behind = readings.first_channels(connection, station, last - span, last + 1)
        return behind + [reading for reading in ahead if reading.time >= last - span]

    def problem(self) -> str | None:
        return self._problem

    def probe(self) -> str | None:
        """Try a write now, and return the problem if there is one."""
        try:
            self._redis.set("dewline:probe", 1, ex=1)
        except (redis.RedisError, OSError) as error:
            return self._describe(error)
        return None

    def close(self) -> None:
        self._redis.connection_pool.disconnect()

    def _queue(self, pipeline: Pipeline, station: Station, new: Sequence[Reading]) -> _Upkeep:
        """Add one station's commands, and return its upkeep as it will be once they have run."""
        key, newest = _key(station), sorted(new, key=lambda reading: reading.time)[-KEPT:]
        pipeline.zadd(key, {_pack(reading): reading.time for reading in newest})
        # Taken out, so that after a failure the next put does the upkeep: Redis may have restarted empty.
        last = self._upkeep.pop(station.id, _Upkeep())
        upkeep = last._replace(readings=last.readings + len(newest))
        if key == last.key and self._now() - last.time < UPKEEP_SECONDS and upkeep.readings <= UPKEEP_READINGS:
            return upkeep
        pipeline.zremrangebyrank(key, 0, -KEPT - 1)
        pipeline.expire(key, KEPT_SECONDS)
        return _Upkeep(key, self._now())

    def _ahead(self, key: str, after: int, last_event: int) -> Sequence[Reading]:
        if self._now() < self._rest_until:
            return ()
        try:
            return self._remembered(key, after, last_event)
        except (redis.RedisError, OSError, ValueError, TypeError) as error:
            self._fail(error)
            return ()

    def _fetch(self, key: str, after: int, last_event: int) -> Sequence[Reading]:
        """`last_event` is only part of the cache key: an event follows every `put`, so an idle poll is free."""
        members: Any = self._redis.zrangebyscore(key, f"({after}", "+inf")
        found = sorted(map(_unpack, members), key=lambda reading: (reading.time, reading.n))
        self._recover()
        return found

    def _describe(self, error: Exception) -> str:
        options = self._redis.connection_pool.connection_kwargs
        return f"Redis at {options['host']}:{options.get('port', 6379)} {_explain(error, options.get('password'))}."

    def _fail(self, error: Exception) -> None:
        problem = self._describe(error)
        if not self._problem:
            log.warning("%s Readings come from SQLite meanwhile.", problem)
        self._problem, self._rest_until = problem, self._now() + REST_SECONDS
        self._remembered.cache_clear()

    def _recover(self) -> None:
        if self._problem:
            self._problem = None
            log.info("Redis is back.")


def _key(station: Station) -> str:
    return f"dewline:{station.id}:{station.generation}"


def _pack(reading: Reading) -> str:
    """Rounded as `readings.add` rounds, so that a value does not change when SQLite takes over."""
    values = (None if value is None else round(value * 100) / 100 for value in reading[2:])
    return json.dumps([*reading[:2], *values], separators=(",", ":"))


def _unpack(member: bytes) -> Reading:
    reading: Reading = Reading._make([*json.loads(member), *[None] * len(LATER_VALUES)][: len(Reading._fields)])
    numbers = all(value is None or type(value) in (int, float) for value in reading)
    if not numbers or type(reading.n) is not int or type(reading.time) is not int:
        raise ValueError(member)
    return reading


def _pool(url: str, ca_file: Path | None) -> redis.ConnectionPool:
    try:
        parts = urlsplit(url)
        # An unescaped / ? or # cuts the password short, and its pieces would pass for the host and the port.
        if not parts.hostname or url.count("@") != parts.netloc.count("@"):
            raise ValueError
        options: dict[str, Any] = {
            "socket_timeout": TIMEOUT_SECONDS,
            "socket_connect_timeout": TIMEOUT_SECONDS,
            "retry": Retry(NoBackoff(), 0),
            # Not every hosted service speaks the newer protocol.
            "protocol": 2,
            **parse_url(url),  # type: ignore[no-untyped-call]
        }
        if parts.scheme == "rediss":
            options |= {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
            options |= {"ssl_ca_certs": str(ca_file)} if ca_file else {}
        pool = redis.ConnectionPool(**options)
        # This opens nothing, and is where an unknown option shows.
        pool.connection_class(**pool.connection_kwargs)
    except (ValueError, TypeError, redis.RedisError):
        raise BadInput("error.redis_url") from None
    return pool


def _explain(error: Exception, password: str | None) -> str:
    match error:
        case redis.AuthenticationError():
            return "refused the user name or the password in redis_url"
        case redis.ResponseError():
            # A server may echo a command's arguments, and those of AUTH are the password.
            text = str(error).rpartition("caused error: ")[2].partition(", with args")[0]
            return f"refused a command: {(text.replace(password, '***') if password else text)[:200].rstrip('.')}"
        case ValueError() | TypeError():
            return "holds something else under one of Dewline's keys"
    if refusal := certificates.refusal_in(error):
        return certificates.explain(refusal)
    return "cannot be reached"
