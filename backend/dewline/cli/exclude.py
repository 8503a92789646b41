"""`dewline exclude`."""

from typing import Annotated

import typer

from dewline import reports, stations, times
from dewline.channels import CHANNELS
from dewline.cli import common
from dewline.cli.common import Json, StationOption, open_hub, say
from dewline.errors import BadInput
from dewline.locales import message
from dewline.observations import exclusions

Channel = Annotated[str | None, typer.Argument(metavar="[CHANNEL]", help=f"One of: {', '.join(CHANNELS)}.")]
From = Annotated[str | None, typer.Option("--from", metavar="T", help="The date or time when the sensor failed.")]
To = Annotated[str | None, typer.Option("--to", metavar="T", help="The last bad date, a time, or 'now'.")]


def exclude(
    context: typer.Context,
    channel: Channel = None,
    start: From = None,
    stop: To = None,
    station: StationOption = None,
    delete: Annotated[int | None, typer.Option(metavar="N", help="Take back the exclusion with this number.")] = None,
    as_json: Json = False,
) -> None:
    """Strike out a failed sensor's values, and work out the hours and risk again. With no channel, list exclusions.

    The readings are kept, and a neighbour's file replayed into the station fills their place. Leave --to out while
    the sensor is still broken. Once it is mended, give the same again with --to, and --delete for the open one.
    """
    if (channel is None) != (start is None) or (stop is not None and channel is None):
        raise BadInput("exclusion.incomplete")
    hub = open_hub(context)
    words = common.wording(hub.settings)
    with hub.db.write() as connection:
        chosen = stations.named_or_only(connection, station)
        if delete is not None:
            exclusions.delete(connection, chosen.id, delete)
        if channel is not None:
            exclusions.add(connection, chosen.id, channel, *chosen.parse_range(start, stop, hub.now()))
    hub.run_pending_jobs()
    with hub.db.read() as connection:
        found = [reports.exclusion(connection, chosen, each, words) for each in exclusions.of(connection, chosen.id)]
    if as_json:
        for each in found:
            first, end = each.pop("start"), each.pop("stop")
            each |= {"from": times.iso(first), "to": end and times.iso(end)}
        common.print_json({"station": chosen.id, "exclusions": found})
        return
    if delete is not None:
        say(words(message("exclusion.deleted", id=str(delete))))
    for each in found:
        say(words(message("exclusion.listed", id=str(each["id"]), summary=each["summary"])))
    if not found:
        say(words(message("exclusion.none", station=chosen.id)))
