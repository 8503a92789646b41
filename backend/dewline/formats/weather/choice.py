"""Which column to read for each of these channels, in which form and unit, and when to leave it to the user."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from dewline.channels import CHANNELS, MAX_COUNT
from dewline.formats.decoding import Source
from dewline.formats.weather.names import Claim, claim, unit_beside, unit_in
from dewline.formats.weather.shape import Shape
from dewline.formats.weather.units import ENERGIES, FACTORS, WEATHER, Told, form_for
from dewline.formats.words import plain
from dewline.times import DAY, MINUTE

System = Literal["metric", "us", "mixed"]
Reason = Literal["unit", "detector", "window", "scale"]

# From the least lost to the most. A counter keeps the rain of lost lines, a daily total loses what falls just before
# it resets, and a rate is only a sample.
_RAIN_ORDER = ("counter", "total", "step", "plain", "window", "daily", "rate")
_US = re.compile(r"\b(?:f|degf|fahrenheit|mph|in ?hg|inches|barom\w*in)\b")
_METRIC = re.compile(r"\b(?:c|degc|celsius|h ?pa|mbar|km h|kmh|kph|m s|mm)\b")
_PRESSURE = re.compile(r"\b(?:bar|baro|barometer|pressure)\b")
_INCHES_OF_MERCURY = (20, 33)
# WeeWX's `usUnits` column gives the unit of every other.
WEEWX_UNITS = ("us units", "usunits")
_WEEWX = {1: ("in", "mph"), 16: ("cm", "km/h"), 17: ("mm", "m/s")}
_DAVIS_LEAF = re.compile(r"leaf wet(?: \d)?")
_BRIGHTEST = 1600  # W/m²
_PANEL_VOLTS = 30


class Candidate(NamedTuple):
    label: str
    shape: Shape
    told: Told | None = None  # if the user gave it its role
    meant: str = ""  # the label in words that Dewline knows, if it is not so already

    @property
    def words(self) -> str:
        """The label, with any unit that its values have after them."""
        return plain(" ".join([self.meant or self.label, *(unit for unit, _ in self.shape.units.most_common(1))]))


class Context(NamedTuple):
    """What the rest of a source shows."""

    step: int  # between readings
    system: System | None
    units: dict[str, str]  # by channel, where it shows the very unit
    is_export: bool  # Dewline's own, in which every column is as it is stored
    scale: str | None


class Doubt(NamedTuple):
    channel: str
    label: str
    reason: Reason


def is_telling(label: str) -> bool:
    """Whether a label's values are worth looking at: it names one of these channels, or may show the units."""
    return bool(claim(words := plain(label)) or words in WEEWX_UNITS or _PRESSURE.search(words))


def context_of(
    labels: Sequence[str],
    candidates: Sequence[Candidate],
    *,
    degrees: str | None,
    is_cool: bool,
    step: int,
    scale: str | None,
) -> Context:
    """`degrees` is the unit of temperature, if it is known. Temperatures that only look like Celsius count last."""
    texts = [*map(plain, labels), *(each.words for each in candidates), degrees or ""]
    is_us, is_metric = (any(map(pattern.search, texts)) for pattern in (_US, _METRIC))
    units = {}
    for channel in ("rain", "wind"):
        stated = {unit_beside(text, channel) for text in texts} - {None, "tips"}
        if len(stated) == 1 and (unit := stated.pop()):
            units[channel] = unit
    for each in candidates:
        if each.words in WEEWX_UNITS and each.shape.high in _WEEWX:
            units |= zip(("rain", "wind"), _WEEWX[int(each.shape.high)], strict=True)
        is_us |= bool(_PRESSURE.search(each.words)) and _INCHES_OF_MERCURY[0] < each.shape.high < _INCHES_OF_MERCURY[1]
    is_us |= units.get("rain") == "in"
    system: System | None = ("mixed" if is_metric else "us") if is_us else "metric" if is_metric or is_cool else None
    return Context(step, system, units, {"station", *CHANNELS} <= {*labels}, scale)


def choose(candidates: Sequence[Candidate], context: Context) -> tuple[dict[int, Source], list[Doubt]]:
    """How to read the chosen candidates, by index; and why a channel that some of them name is left unread."""
    told = {each.told.channel for each in candidates if each.told}
    claims = {i: found for i, each in enumerate(candidates) if (found := _claim(each))}
    claims = {i: found for i, found in claims.items() if candidates[i].told or found.channel not in told}
    chosen: dict[int, Source] = {}
    doubts = []
    for channel in WEATHER:
        own = [i for i in claims if claims[i].channel == channel and (candidates[i].shape.count or candidates[i].told)]
        own.sort(key=lambda i: rank(claims[i]))
        ways = {i: _way(candidates[i], claims[i], context) for i in own}
        sources = {i: way for i, way in ways.items() if isinstance(way, Source)}
        # A source may give both a sensor's counts and the percent that it made of them.
        for is_raw in (False, True):
            chosen |= [(i, way) for i, way in sources.items() if (way.unit == "counts") == is_raw][:1]
        if not sources:
            doubts += [Doubt(channel, candidates[i].label, way) for i, way in ways.items() if isinstance(way, str)][:1]
    return chosen, doubts


def rank(found: Claim) -> tuple[bool, int, float, bool]:
    """The best is least. Of equals, the first is read."""
    resets = DAY / found.window if found.kind == "counter" and found.window else 0
    is_clear, has_unit = found.is_clear, bool(found.unit)
    return not (is_clear or has_unit), _RAIN_ORDER.index(found.kind), resets, not (is_clear and has_unit)


def _claim(candidate: Candidate) -> Claim | None:
    found, told = claim(candidate.words), candidate.told
    if told and not (found and found.channel == told.channel):
        return Claim(told.channel, unit_in(candidate.words, told.channel), True)
    return found


def _way(candidate: Candidate, found: Claim, context: Context) -> Source | Reason:
    channel, told = found.channel, candidate.told
    unit, is_assumed = found.unit or (told.unit if told else None), False
    if context.is_export and not told:
        unit = unit or CHANNELS[channel].unit
        return Source(candidate.label, form_for(channel, unit), unit)
    if not unit:
        if not told and channel == "rain" and (not found.is_clear or _is_detector(candidate.shape, found, context)):
            return "detector"
        unit, is_assumed = _unstated_unit(candidate, found, context) if found.is_clear or told else None, True
    if not unit:
        return "unit" if channel in ("rain", "wind") else "scale"
    if channel == "rain" and unit != "tips":
        form = (told.form if told else None) or _rain_form(candidate, found, unit, context.step)
        return Source(candidate.label, form, unit, is_assumed) if form else "window"
    if (unit == "tips" and not told) or (unit in ENERGIES and context.step >= DAY):
        return "scale"
    return Source(candidate.label, form_for(channel, unit), unit, is_assumed)


def _is_detector(shape: Shape, found: Claim, context: Context) -> bool:
    """A detector has no total or rate, and no other column that states the unit of rain."""
    return found.kind == "plain" and "rain" not in context.units and shape.may_be_detector()


def _rain_form(candidate: Candidate, found: Claim, unit: str, step: int) -> str | None:
    """None for the last hour's or day's rain on lines that are not so far apart, which cannot be added up."""
    shape = candidate.shape
    if found.window and abs(step - found.window) <= found.window / 10:
        return "rain"
    match found.kind:
        case "rate":
            return "rain_rate"
        case "window":
            return None
        case "counter" | "daily":
            return "rain_counter"
        case "total":
            return "rain" if shape.is_stepwise else "rain_counter"
        case _:
            return "rain_counter" if shape.is_running(FACTORS["rain"][unit], step) else "rain"


def _unstated_unit(candidate: Candidate, found: Claim, context: Context) -> str | None:
    channel, high, is_told = found.channel, candidate.shape.high, bool(candidate.told)
    if channel == "leaf_wetness":
        return _leaf_unit(candidate, found, context) or ("%" if is_told else None)
    if channel == "solar":
        # A few volts by day may be a panel, and a few units of radiation may be MJ/m².
        is_faint = high <= _PANEL_VOLTS if candidate.words == "solar" else 0 < high < 5
        return "W/m²" if is_told or (not is_faint and high <= _BRIGHTEST) else None
    if channel in context.units:
        return context.units[channel]
    if context.system == "mixed" or not (context.system or is_told):
        return None
    if context.system == "us":
        return "in" if channel == "rain" else "mph"
    # Metric stations give wind in km/h as often as in m/s. Only under Dewline's own name is it in Dewline's own unit.
    is_plain = channel == "rain" or is_told or (candidate.words == "wind" and high <= CHANNELS["wind"].high / 3)
    return CHANNELS[channel].unit if is_plain else None


def _leaf_unit(candidate: Candidate, found: Claim, context: Context) -> str | None:
    shape, minutes = candidate.shape, context.step / MINUTE
    if found.kind == "step":
        return "minutes" if shape.high <= minutes and (shape.high > 1 or not shape.has_fraction) else None
    if context.scale:
        return "counts" if context.scale == "counts" else "%"
    if shape.high > 100:
        return "counts" if shape.high <= MAX_COUNT else None
    if shape.high == 15 or (shape.high < 15 and _DAVIS_LEAF.fullmatch(candidate.words) and shape.high != 1):
        return "0-15"
    if shape.high == minutes > 15:
        return "minutes"
    return "%" if shape.high > 15 or not shape.high else None
