"""`dewline station` and `dewline calibrate`."""

import inspect
import sqlite3
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import typer

from dewline import reports, stations, times
from dewline.agronomy.calibration import Calibration, counts_of
from dewline.ahead import forecasts
from dewline.channels import CHANNELS, MM_PER_TIP, Channel
from dewline.cli import common
from dewline.cli.common import Json, StationOption, Zone, open_hub, pick, print_result, say
from dewline.errors import BadInput
from dewline.hub import Hub
from dewline.locales import Message, message, render
from dewline.observations import calibrating
from dewline.observations.derive import configure
from dewline.observations.replay import rereading
from dewline.stations import Station, calibrations, lifecycle

station = common.group("List, change, rename and delete stations.")

Id = Annotated[str, typer.Argument(metavar="ID", help="The station.")]
_SHOWN = ("id", "zone", "wet_rh", "columns", "units", "scale", "latitude", "longitude", "simulated")
_MORE = ("elevation", "forecast", "topic")  # too many for the table
WetRh = Annotated[float | None, typer.Option(help="Set by hand the humidity from which leaves count as wet; undated.")]
_OPTIONAL = {
    "wet-rh": ("wet_rh",),
    "columns": ("columns",),
    "units": ("units",),
    "scale": ("scale",),
    "location": ("latitude", "longitude"),
    "elevation": ("elevation",),
    "topic": ("topic",),
}


@station.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the stations with their settings."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = [pick(each, _SHOWN + _MORE) | _wetness(hub, connection, each) for each in stations.every(connection)]
    rows = found if as_json else [pick(each, _SHOWN) for each in found]
    common.print_list(hub.settings, as_json, rows, message("command.no_station"))
    for each in [] if as_json else found:
        say(f"\n{each['id']}: {each['wetness']}")
        if each["topic"]:
            say(f"{each['id']}: MQTT {each['topic']}")


@station.command()
def add(context: typer.Context, station: Id, tz: Zone = None, as_json: Json = False) -> None:
    """Add a station ahead of its first reading, to give it settings or fields."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        added = stations.add(connection, station, tz or hub.settings.tz)
    _print_station(hub, added, as_json)


@station.command("set")
def set_(
    context: typer.Context,
    station: Id,
    tz: Zone = None,
    wet_rh: WetRh = None,
    wet_leaf: Annotated[float | None, typer.Option(help="The leaf sensor's percent from which it is wet (50).")] = None,
    columns: Annotated[str | None, typer.Option(help="For bare numbers, such as temperature,humidity,-,soil.")] = None,
    units: Annotated[Literal["c", "f"] | None, typer.Option(help="The sketch's temperature units.")] = None,
    scale: Annotated[Literal["counts", "percent"] | None, typer.Option(help="What its analog values are in.")] = None,
    latitude: Annotated[float | None, typer.Option(help="In degrees; south is negative.")] = None,
    longitude: Annotated[float | None, typer.Option(help="West is negative. Opts in to the forecast.")] = None,
    elevation: Annotated[float | None, typer.Option(metavar="M", help="Metres above sea level.")] = None,
    forecast: Annotated[bool | None, typer.Option(help="Whether the location may be sent for a forecast.")] = None,
    topic: Annotated[str | None, typer.Option(metavar="FILTER", help="Its MQTT topic, such as vines/#.")] = None,
    clear: Annotated[list[str] | None, typer.Option(help=f"Unset one of: {', '.join(_OPTIONAL)}.")] = None,
    as_json: Json = False,
) -> None:
    """Change a station's settings, and work out again whatever they alter.

    A station learns the humidity from which leaves count as wet, unless --wet-rh sets it by hand; `--clear wet-rh` goes
    back to the learnt one. After changing the humidity sensor, run `dewline calibrate --humidity-offset 0 --from now`,
    which starts the learning afresh.

    The water balance needs only --latitude, which alone is sent nowhere. With --longitude too, both go to Open-Meteo
    for a forecast, unless --no-forecast is given.
    """
    for name in set(clear or ()) - _OPTIONAL.keys():
        raise BadInput("error.station.clear", choices=[*_OPTIONAL], name=name)
    cleared = {setting: None for name in clear or () for setting in _OPTIONAL[name]}
    given = {"zone": tz, "wet_rh": wet_rh, "wet_leaf": wet_leaf, "columns": columns, "units": units, "scale": scale}
    location = {"latitude": latitude, "longitude": longitude, "elevation": elevation, "forecast": forecast}
    values = common.require_changes("station", given | {"topic": topic, "clear": cleared or None} | location)
    values |= values.pop("clear", {})
    hub = open_hub(context)
    with hub.db.write() as connection:
        before = stations.get(connection, station).zone
        changed = configure(connection, station, **values)
    hub.run_pending_jobs()
    _print_station(hub, changed, as_json)
    if changed.zone != before and not as_json:
        for number in rereading.read_in_zone(hub.db, station, before):
            offer = message("reread.old_zone", id=str(number), before=before, zone=changed.zone)
            say(common.wording(hub.settings)(offer))


@station.command()
def rename(
    context: typer.Context,
    station: Id,
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new id.")],
    as_json: Json = False,
) -> None:
    """Give a station another id. Its tokens go on working, and so does a bridge that sends under the old id."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        renamed = lifecycle.rename(connection, station, new)
    hub.run_pending_jobs()
    _print_station(hub, renamed, as_json)


@station.command()
def delete(
    context: typer.Context,
    station: Id,
    with_data: Annotated[bool, typer.Option("--with-data", help="Delete all that goes with it too.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a station. If it has readings, fields or anything else, this only lists them until you add --with-data."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        deleted = lifecycle.delete(connection, station, with_data=with_data)
    hub.run_pending_jobs()
    print_result(hub.settings, as_json, deleted, message("command.station_deleted", station=station))


def _wetness(hub: Hub, connection: sqlite3.Connection, station: Station) -> dict[str, Any]:
    return reports.wetness(connection, station, hub.now(), common.wording(hub.settings))


def _print_station(hub: Hub, station: Station, as_json: bool) -> None:
    with hub.db.read() as connection:
        shown = pick(station, _SHOWN + _MORE) | _wetness(hub, connection, station)
    named = (*_SHOWN[1:], "elevation", "topic")
    given = [f"{name} {shown[name]}" for name in named if shown[name] is not None and shown[name] is not False]
    print_result(hub.settings, as_json, shown, message("command.station", station=station.id, settings=given))
    if not as_json:
        say(shown["wetness"])
        if station.topic and not hub.settings.mqtt_url:
            say(common.wording(hub.settings)(message("command.topic_needs_url")))
        if station.latitude is not None:
            is_sent = forecasts.place_of(station) is not None
            say(common.wording(hub.settings)(message("command.location_sent" if is_sent else "command.location_kept")))


def calibrate(
    context: typer.Context,
    station: StationOption = None,
    since: Annotated[str | None, typer.Option("--from", metavar="T", help="When it starts to hold, or 'now'.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Let a second one hold from the start.")] = False,
    wet_rh: WetRh = None,
    delete: Annotated[int | None, typer.Option(metavar="N", help="Remove the calibration with this number.")] = None,
    as_json: Json = False,
    **channel_options: Any,
) -> None:
    """Correct a station's sensors, and work out the hours and risk again. With no option, list its calibrations.

    A calibration holds from --from until the channel's next one. A channel's first may leave --from out, and then
    holds from the start. Raw values are in `dewline export readings`; for a sketch that sends percent, write 12%.

    A humidity calibration starts the learning of the wet threshold afresh. So record a changed sensor with
    `--humidity-offset 0 --from now`.

    The salt test: seal the sensor in a jar beside a cap of table salt, damp like wet sand, for 12 hours at a steady
    room temperature. The air in the jar reaches 75 %. If the uncalibrated sensor reads 68, the offset is 7.
    """
    hub = open_hub(context)
    with hub.db.write() as connection:
        chosen = stations.named_or_only(connection, station)
        start = calibrations.parse_since(since or None, chosen.zone, hub.now())
        if delete is not None:
            calibrations.delete(connection, chosen.id, delete)
        new = _parse_calibrations(channel_options, start)
        stored = [calibrating.add(connection, chosen.id, *each, replace=replace) for each in new]
        if wet_rh is not None:
            chosen = configure(connection, chosen.id, wet_rh=wet_rh)
        found = [_dated(each, chosen) for each in calibrations.of(connection, chosen.id)]
    hub.run_pending_jobs()
    _print_calibrations(hub, chosen, found, [_dated(old, chosen) for _, old in stored if old], as_json)


def _channel_options(channel: Channel) -> dict[str, Any]:
    """The annotation of each option that calibrates the channel, such as `humidity_offset` or `soil_dry`."""
    if channel.max_offset:
        offset = typer.Option(help=f"What to add to each reading, in {channel.unit}.")
        return {f"{channel.id}_offset": Annotated[float | None, offset]}
    if "rain_tips" in channel.forms:
        tip = typer.Option(metavar="MM", help=f"The rain in each tip of the gauge ({MM_PER_TIP}).")
        return {f"{channel.id}_per_tip": Annotated[float | None, tip]}
    options = {}
    for point in channel.analog.points if channel.analog else ():
        text = f"The raw value {render(message(f'channel.point.{channel.id}.{point}')).lower()}."
        options[f"{channel.id}_{point}"] = Annotated[str | None, typer.Option(metavar="COUNTS", help=text)]
    return options


# Typer reads a command's options from its signature, so those of each channel take the place of **channel_options.
*_parameters, _ = inspect.signature(calibrate).parameters.values()
_parameters += [
    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
    for channel in CHANNELS.values()
    for name, annotation in _channel_options(channel).items()
]
calibrate.__signature__ = inspect.Signature(_parameters)  # type: ignore[attr-defined]


def _parse_calibrations(options: dict[str, Any], since: int) -> Iterator[tuple[Calibration, calibrating.Scale]]:
    for channel in CHANNELS.values():
        given = {name: options[name] for name in _channel_options(channel)}
        if all(value is None for value in given.values()):
            continue
        if channel.analog:
            (zero, full), scale = _parse_points(channel, given)
            yield Calibration(channel.id, since, zero=zero, full=full), scale
        else:
            amount = {name.removeprefix(f"{channel.id}_"): given[name] for name in given}
            yield Calibration(channel.id, since, **amount), "counts"


def _parse_points(channel: Channel, given: dict[str, str | None]) -> tuple[list[float], calibrating.Scale]:
    texts = [text or "" for text in given.values()]
    try:
        if all(text.endswith("%") for text in texts):
            return [float(text[:-1]) for text in texts], "percent"
        counts = [counts_of(channel.id, float(text[:-1])) if text.endswith("%") else float(text) for text in texts]
    except ValueError:
        raise BadInput("error.station.points", options=[f"--{name}".replace("_", "-") for name in given]) from None
    return counts, "counts"


def _dated(found: Calibration, station: Station) -> dict[str, Any]:
    return found._asdict() | {"since": None if found.since == times.EARLIEST else times.iso(found.since, station.zone)}


def _print_calibrations(hub: Hub, station: Station, found: list[Any], replaced: list[Any], as_json: bool) -> None:
    with hub.db.read() as connection:
        words, head = common.wording(hub.settings), {"station": station.id} | _wetness(hub, connection, station)
    summary = message("command.calibrated" if found else "command.not_calibrated", **head)
    print_result(hub.settings, as_json, head | {"calibrations": found, "replaced": replaced}, summary)
    if found and not as_json:
        rows = ((each["id"], each["channel"], each["since"] or "the start", words(_correction(each))) for each in found)
        common.print_table(("N", "Channel", "From", "Correction"), rows)
        for each in replaced:
            say(words(message("command.replaced", **each, correction=_correction(each))))


def _correction(each: dict[str, Any]) -> Message:
    if each["per_tip"] is not None:
        return message("command.per_tip", **each)
    return message("command.two_points", **each) if each["offset"] is None else {"en": f"{each['offset']:+g}"}
