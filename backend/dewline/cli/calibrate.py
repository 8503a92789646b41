"""`dewline calibrate`."""

from typing import Annotated, Any

import typer

from dewline import stations, times
from dewline.agronomy.calibration import Calibration, counts_of
from dewline.cli.common import Json, StationOption, one_station, open_hub, print_json, print_table, say
from dewline.errors import BadInput
from dewline.stations import Station, calibrations


def _point(text: str) -> Any:
    return typer.Option(metavar="COUNTS", help=f"The raw value {text}.")


def calibrate(
    context: typer.Context,
    station: StationOption = None,
    temperature_offset: Annotated[float | None, typer.Option(help="°C to add to each temperature.")] = None,
    humidity_offset: Annotated[float | None, typer.Option(help="Points to add to each humidity.")] = None,
    soil_dry: Annotated[str | None, _point("in dry soil")] = None,
    soil_wet: Annotated[str | None, _point("in soaked soil")] = None,
    light_dark: Annotated[str | None, _point("in the dark")] = None,
    light_bright: Annotated[str | None, _point("in full sun")] = None,
    since: Annotated[str | None, typer.Option("--from", metavar="T", help="When it starts to hold, or 'now'.")] = None,
    wet_rh: Annotated[float | None, typer.Option(help="The humidity from which leaves count as wet; undated.")] = None,
    delete: Annotated[int | None, typer.Option(metavar="N", help="Remove the calibration with this number.")] = None,
    as_json: Json = False,
) -> None:
    """Correct a station's sensors, and work out the hours and risk again. With no option, list its calibrations.

    A calibration holds from --from until the channel's next one. A channel's first may leave --from out, and then
    holds from the start. Raw values are in `dewline export readings`; for a sketch that sends percent, write 12%.

    The salt test: seal the sensor in a jar beside a cap of table salt, damp like wet sand, for 12 hours at a steady
    room temperature. The air in the jar settles at 75 %. If the uncalibrated sensor reads 68, the offset is 7.
    """
    hub = open_hub(context)
    offsets = {"temperature": temperature_offset, "humidity": humidity_offset}
    points = {
        "soil": _points("soil", dry=soil_dry, wet=soil_wet),
        "light": _points("light", dark=light_dark, bright=light_bright),
    }
    with hub.db.write() as connection:
        chosen = one_station(connection, station)
        start = hub.now() if since == "now" else times.parse(since, chosen.zone) if since else times.EARLIEST
        new = [Calibration(channel, start, offset) for channel, offset in offsets.items() if offset is not None]
        new += [Calibration(channel, start, None, *both) for channel, both in points.items() if both]
        if delete is not None:
            calibrations.delete(connection, chosen.id, delete)
        had = {each.channel for each in calibrations.of(connection, chosen.id)}
        for each in new:
            if since is None and each.channel in had:
                raise BadInput(
                    f"{each.channel.capitalize()} is calibrated already. Say when the new values start to hold with "
                    "--from DATE or --from now, or remove the old ones with --delete."
                )
            calibrations.add(connection, chosen.id, each)
        if wet_rh is not None:
            chosen = stations.update(connection, chosen.id, wet_rh=wet_rh)
        found = calibrations.of(connection, chosen.id)
    hub.run_pending_jobs()
    _report(chosen, found, as_json)


def _points(channel: str, **given: str | None) -> tuple[float, float] | None:
    if not any(given.values()):
        return None
    options = " and ".join(f"--{channel}-{name}" for name in given)
    try:
        zero, full = (
            counts_of(channel, float(text[:-1])) if text and text.endswith("%") else float(text or "")
            for text in given.values()
        )
    except ValueError:
        raise BadInput(f"Give both {options}, each as counts (512) or as the sketch's percent (50%).") from None
    return zero, full


def _report(station: Station, found: list[Calibration], as_json: bool) -> None:
    dated = [
        each._asdict() | {"since": None if each.since == times.EARLIEST else times.iso(each.since, station.zone)}
        for each in found
    ]
    if as_json:
        print_json({"station": station.id, "wet_rh": station.wet_rh, "calibrations": dated})
        return
    say(f"Station {station.id}: wet from {station.wet_rh:g} % humidity. {'' if found else 'No calibration.'}".strip())
    if found:
        print_table(
            ("N", "Channel", "From", "Correction"),
            ((each["id"], each["channel"], each["since"] or "the start", _correction(each)) for each in dated),
        )


def _correction(each: dict[str, Any]) -> str:
    if each["offset"] is not None:
        return f"{each['offset']:+g}"
    return f"0 % at {each['zero']:g}, 100 % at {each['full']:g}"
