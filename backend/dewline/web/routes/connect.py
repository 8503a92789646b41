"""The dashboard's "Add a station": a station and its token, where its device should send, and what has arrived."""

import ipaddress
import sqlite3
from contextlib import suppress
from itertools import count
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field

from dewline import stations
from dewline.formats.decode import console
from dewline.formats.decode.console_keys import KEYS, Kind
from dewline.observations import push_findings, streams
from dewline.observations.streams import Stream
from dewline.web import access
from dewline.web.channel_fields import ChannelId
from dewline.web.guard import is_loopback
from dewline.web.problems import Refusal
from dewline.web.routes.stations import Station, get_station
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Name, Reply, about

routes = Routes("Stations")


class NewStation(Body):
    id: Name
    zone: Annotated[Name | None, Field(description="By default the hub's.")] = None


class StationToken(Reply):
    name: str
    token: str


class WaysIn(Reply):
    address: str | None = about("The hub's IPv4 address on the caller's network, if the request shows it.")
    port: int = about("Where it serves plain HTTP, which is all that consoles speak.")
    only_local: bool = about("It answers no other computer.")
    has_mqtt: bool


class ConsoleSensor(Reply):
    key: str = about("Its name in the console's uploads, and in the station's `columns`.")
    kind: Kind
    number: int | None
    heard: bool
    value: float | None = about("Its last value, in the channel's unit. A gauge has none.")


class ConsoleChannel(Reply):
    channel: ChannelId
    chosen: str | None
    sensors: list[ConsoleSensor]


class Arrival(Reply):
    problem: str | None = about("Why the last lines from the station gave no reading.")
    console: list[ConsoleChannel] = about("Empty unless those lines are a console's.")


@routes.post("/api/internal/stations", status=201, once=True)
def add_station(call: Call, body: NewStation) -> Station:
    """Add a station ahead of its first reading."""
    with call.change() as connection:
        stations.add(connection, body.id, body.zone or call.hub.settings.tz)
    return get_station(call, body.id)


@routes.post("/api/internal/stations/{id}/tokens", status=201)
def add_station_token(call: Call, id: Name) -> StationToken:
    """Make a token that may only send the station's lines. It is named after the station."""
    # Or revoking a token that has leaked would not be the end of it.
    if call.caller.via == "token":
        raise Refusal(403, "token_by_token")
    with call.hub.db.write() as connection:
        stem, taken = stations.get(connection, id).id[:56], {each.name for each in access.tokens(connection)}
        name = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)
        return StationToken(name=name, token=access.add_token(connection, name, call.hub.now(), station=id))


@routes.get("/api/internal/ways-in")
def get_ways_in(call: Call) -> WaysIn:
    """Where a device can reach this hub."""
    settings, used = call.hub.settings, urlsplit(f"//{call.request.host}")
    # What the browser used is right even behind Docker, which changes both the address and the port.
    is_proxied = used.hostname == urlsplit(settings.public_url or "").hostname
    port, address = settings.port if is_proxied else used.port or 80, None
    with suppress(ValueError):
        if not is_proxied and not ipaddress.IPv4Address(used.hostname).is_loopback:
            address = used.hostname
    return WaysIn(address=address, port=port, only_local=is_loopback(settings.host), has_mqtt=bool(settings.mqtt_url))


@routes.get("/api/internal/stations/{id}/arrival")
def get_arrival(call: Call, id: Name) -> Arrival:
    """What the station's last lines hold."""
    with call.hub.db.read() as connection:
        if not (stream := _last_heard(connection, stations.get(connection, id).id)):
            return Arrival(problem=None, console=[])
        problem, found = push_findings.why_no_reading(connection, stream), push_findings.sensors(connection, stream)
    return Arrival(problem=call.say_any(problem), console=list(map(_channel, found)))


def _last_heard(connection: sqlite3.Connection, station: str) -> Stream | None:
    sending = [each for each in streams.every(connection, station) if each.live and each.last]
    return max(sending, key=lambda each: each.received, default=None)


def _channel(found: push_findings.Sensors) -> ConsoleChannel:
    sensors = [
        ConsoleSensor(
            key=name,
            kind=KEYS[name].kind,
            number=KEYS[name].number,
            heard=name in found.heard,
            value=console.value_of(name, found.heard[name]) if name in found.heard else None,
        )
        for name in KEYS
        if name in found.heard or name == found.chosen
    ]
    return ConsoleChannel.model_validate({"channel": found.channel, "chosen": found.chosen, "sensors": sensors})
