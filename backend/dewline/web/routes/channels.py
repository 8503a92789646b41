"""The table of channels."""

from typing import Literal

from dewline import channels
from dewline.locales import message
from dewline.web.routes.fields import Named
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Page, about

routes = Routes("Stations")


class Channel(Named):
    unit: str
    low: float
    high: float
    summary: Literal["mean", "sum"] = about("How an hour sums it up.")
    decimals: int
    calibration: Literal["offset", "two_points", "per_tip"] | None
    max_offset: float | None
    per_tip: float | None = about("For `per_tip`: the mm of a tip until the gauge is calibrated.")
    points: list[Named] = about("For `two_points`: where to read the counts at 0 % and at 100 %.")


@routes.get("/api/v1/channels")
def list_channels(call: Call) -> Page[Channel]:
    """The quantities that a station may measure."""

    def shape(channel: channels.Channel) -> Channel:
        points = channel.analog.points if channel.analog else ()
        has_tips = "rain_tips" in channel.forms
        return Channel(
            **vars(channel),
            name=call.say(message(f"channel.{channel.id}")),
            calibration="two_points" if points else "offset" if channel.max_offset else "per_tip" if has_tips else None,
            per_tip=channels.MM_PER_TIP if has_tips else None,
            points=[Named(id=point, name=call.say(message(f"channel.point.{channel.id}.{point}"))) for point in points],
        )

    return Page[Channel].at(0, len(channels.CHANNELS), list(map(shape, channels.CHANNELS.values())))
