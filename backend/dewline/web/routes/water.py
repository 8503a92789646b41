"""A field's water balance: the advice, the days and the season's totals."""

import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from dewline import fields
from dewline.agronomy.models import Level
from dewline.agronomy.water_advice import Verdict
from dewline.agronomy.water_days import RainFrom
from dewline.agronomy.water_weather import Method
from dewline.ahead.water import worded
from dewline.errors import BadInput
from dewline.fields import checks, water
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Day, Name, Reply, about

routes = Routes("Fields")

Mm = Annotated[float, AfterValidator(lambda depth: round(depth, 2))]


class WaterAdvice(Reply):
    """When to irrigate, and how much. It is no part of the field's level. Depths are net, in mm."""

    level: Level = about("`high` at the refill line, and `moderate` within three days of it.")
    verdict: Verdict = about("`check` means that readings are missing, and the soil may be at the refill line.")
    action: str
    reason: str
    notes: list[str]
    due: datetime.date | None = about("The day by which to irrigate, if that is within a week.")
    depth: float | None
    depletion: float | None = about("What the root zone lacks of being full, at most.")
    readily_available: float | None = about("The depletion at which irrigation is due.")
    method: Method | None = about("Of the newest reference evapotranspiration.")
    forecast_rain: float | None = about("By the day after `due`.")
    watered_on: datetime.date | None = about("The probe jumped on this day, with no rain or irrigation on record.")
    question: str | None = about("The one of `notes` that asks about that day.")
    as_of: datetime.date | None = about("For imported data, its last day.")
    stale: bool


class WaterDay(Reply):
    """In mm, at the end of the day. Where readings are missing, the soil is taken to be as dry as it may be."""

    date: datetime.date
    level: Level
    provisional: bool = about("In progress: its rain and irrigation are counted, and its evapotranspiration is not.")
    method: Method | None
    et0: Mm | None = about("Null for a day in progress or with too few readings, like `etc` and `used`.")
    etc: Mm | None = about("What the crop would take with enough water.")
    used: Mm | None = about("What it could take.")
    rain: Mm | None
    rain_from: RainFrom = about("`gap`: the gauge missed hours, so more may have fallen. `none`: no rain is assumed.")
    irrigation: Mm
    drained: Mm
    depletion: Mm
    readily_available: Mm
    total_available: Mm = about("The reserve of a full soil, which grows with the roots.")
    reserve: Mm = about("The water that is left for the crop.")
    reserve_at_most: Mm = about("Above `reserve` after missing readings, until a soaking.")
    refill_line: Mm = about("The reserve at which irrigation is due.")
    probe: float | None = about("The soil probe's mean, in percent of its own scale. It is no measure of volume.")


class WaterTotals(Reply):
    """Of `days`, in mm. Missing days add nothing to `et0`, `etc` and `used`."""

    et0: Mm
    etc: Mm
    used: Mm
    rain: Mm | None = about("Null if none was measured or typed in.")
    irrigation: Mm
    drained: Mm
    days: int
    missing_days: int


class Water(Reply):
    soil: str | None = about("A field with none has no balance.")
    advice: WaterAdvice | None = about("Null with no soil, and out of season.")
    days: list[WaterDay]
    totals: WaterTotals | None


@routes.get("/api/v1/fields/{id}/water")
def get_water(
    call: Call,
    id: Name,
    first: Annotated[Day | None, Field(alias="from")] = None,
    last: Annotated[Day | None, Field(alias="to")] = None,
) -> Water:
    """The advice on irrigation, and the balance day by day over two years at most. By default, the newest."""
    longest = datetime.timedelta(days=checks.LONGEST_SEASON)
    if first and last and last - first > longest:
        raise BadInput("error.too_many_days", most=longest.days, first=str(first), last=str(last))
    if first and last and last < first:
        raise BadInput("error.times.range", start=str(first), end=str(last))
    with call.hub.db.read() as connection:
        field, found = fields.get(connection, id), []
        if newest := water.newest(connection, id, last or (first + longest if first else datetime.date.max)):
            found = water.days(connection, id, first or newest.date - longest, newest.date)
        advice = worded(connection, field, call.hub.crops, call.hub.now(), call.say)
    days = [
        day._asdict()
        | {
            "reserve": day.total_available - day.depletion,
            "reserve_at_most": day.total_available - day.least_depletion,
            "refill_line": day.total_available - day.readily_available,
        }
        for day in found
    ]
    totals = water.totals(found) if found else None
    return Water.model_validate({"soil": field.soil, "advice": advice, "days": days, "totals": totals})
