"""The forms and units that a source may give these channels in, and the user's way to name them."""

from typing import NamedTuple

from dewline.channels import CHANNELS
from dewline.errors import BadInput
from dewline.times import SECOND

WEATHER = ("rain", "leaf_wetness", "wind", "solar")
CHANNEL_OF = {form: name for name in WEATHER for form in (name, *CHANNELS[name].forms)}
CHANNEL_OF["leaf_wetness_raw"] = "leaf_wetness"

_DEPTHS = {"mm": 1, "in": 25.4, "cm": 10}
# Joules a square metre in one step, which take the step's length to become W/m².
ENERGIES = {"kJ/m²": 1e3, "MJ/m²": 1e6, "Wh/m²": 3600, "J/cm²": 1e4}
# For each form, its units, and how much of the stored unit each is.
FACTORS: dict[str, dict[str, float]] = {
    "rain": _DEPTHS,
    "rain_counter": _DEPTHS,
    "rain_rate": _DEPTHS,
    "rain_tips": {"tips": 1},
    "leaf_wetness": {"%": 1, "0-15": 100 / 15, "0-1": 100},
    "leaf_wetness_raw": {"counts": 1},
    "leaf_wetness_minutes": {"minutes": 1, "hours": 60},
    "wind": {"m/s": 1, "km/h": 1 / 3.6, "mph": 0.44704, "knots": 1852 / 3600},
    "solar": {"W/m²": 1, "kW/m²": 1000, **ENERGIES},
}
UNITS = {name: [u for form in FACTORS if CHANNEL_OF[form] == name for u in FACTORS[form]] for name in WEATHER}
_RAIN_FORMS = {"step": "rain", "rate": "rain_rate", "daily": "rain_counter", "counter": "rain_counter"}
# A pyranometer reads a little under zero at night.
_NIGHT_OFFSET = -20


class Told(NamedTuple):
    """What follows a role in the `columns` option, as in `rain:counter:in`."""

    channel: str
    form: str | None = None
    unit: str | None = None


def parse_told(channel: str, words: list[str]) -> Told:
    forms = _RAIN_FORMS if channel == "rain" else {}
    units = {unit.lower().replace("²", "2").replace("%", "percent"): unit for unit in UNITS.get(channel, ())}
    words = [word.strip().replace("²", "2").replace("%", "percent") for word in words]
    if words and not units:
        raise BadInput("replay.columns.plain_role", role=channel, channels=WEATHER)
    form, unit = [forms[word] for word in words if word in forms], [units[word] for word in words if word in units]
    if len(words) > len(form[:1] + unit[:1]):
        key = "replay.columns.rain_form" if forms else "replay.columns.unit"
        raise BadInput(key, role=channel, forms=[*forms], units=[*units], given=":".join(words)[:40])
    return Told(channel, next(iter(form), None), next(iter(unit), None))


def form_for(channel: str, unit: str) -> str:
    """The plainest form of a channel that has this unit."""
    return next(form for form, units in FACTORS.items() if CHANNEL_OF[form] == channel and unit in units)


def converted(form: str, number: float, unit: str, step: int) -> float:
    factor = FACTORS[form][unit] * (SECOND / step if unit in ENERGIES else 1)
    value = round(number * factor, 4 if CHANNEL_OF[form] == "rain" else 2)
    return 0 if form == "solar" and _NIGHT_OFFSET < value < 0 else value
