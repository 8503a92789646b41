"""What a station's recent hours say about its sensors. The limits here are Dewline's own.

A warning means that values are missing or cannot be trusted now. A hint is worth a look, and may be the weather.
"""

import statistics
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile, tee
from typing import Any, Literal, NamedTuple

from dewline import times
from dewline.agronomy.hours import MIN_COVERAGE, Hour
from dewline.agronomy.quality import AIR
from dewline.agronomy.wetness import NEVER_DRIES_HOURS
from dewline.locales import Message, message

LOOK_BACK = 63 * times.DAY
NEVER_WET_HOURS = 6 * 24

Severity = Literal["warning", "hint"]


class Finding(NamedTuple):
    """Something to check. It is worded by the message `finding.<name>`, with these values."""

    kind: str  # its name, or `name:which` if there may be several. It stays the same while the trouble lasts
    severity: Severity
    values: dict[str, Any]

    @property
    def message(self) -> Message:
        return message(f"finding.{self.kind.partition(':')[0]}", **self.values)


def finding(kind: str, severity: Severity = "warning", **values: Any) -> Finding:
    return Finding(kind, severity, values)


def find(hours: Iterable[Hour], soil: Mapping[int, float], channels: Container[str], zone: str) -> list[Finding]:
    """Judge a station by its hours of LOOK_BACK, newest first. Most checks stop within a week, and read no further.

    `soil` is the soil moisture of all those hours, by time. `channels` are all that the station has measured.
    """
    remaining, found = iter(hours), []
    # The newest hour is in progress, so only its spikes and jumps count.
    for checks in ((_spikes, _frost), _LASTING):
        onwards, remaining = tee(remaining)
        if newest := next(remaining, None):
            found += [check(_Recent(onwards, newest.time, soil, channels, zone)) for check in checks]
    return [finding for finding in found if finding]


def has_same_findings(before: Hour, after: Hour) -> bool:
    """Whether the hour in progress is unchanged in all that a finding depends on."""
    return (before.spikes, before.frost_jumps) == (after.spikes, after.frost_jumps)


class _Recent(NamedTuple):
    hours: Iterator[Hour]  # from `tee` and never advanced, so each further `tee` of it starts at the newest
    newest: int
    soil: Mapping[int, float]
    channels: Container[str]
    zone: str

    def last(self, count: int) -> list[Hour]:
        start = self.newest - count * times.HOUR
        return self.streak(lambda hour: hour.time > start)

    def streak(self, holds: Callable[[Hour], bool], has: str | None = None) -> list[Hour]:
        """The hours back from the present for which a thing holds, passing over those that lack the value `has`."""
        usable = (hour for hour in tee(self.hours)[1] if has is None or hour.get(has) is not None)
        return list(takewhile(holds, usable))[::-1]

    def when(self, hour: Hour) -> str:
        return times.iso(hour.time, self.zone)


def _values(hours: Sequence[Hour], name: str) -> list[float]:
    return [value for hour in hours if (value := hour.get(name)) is not None]


def _spread(hours: Sequence[Hour], channel: str) -> float:
    return max(_values(hours, f"{channel}_max"), default=0) - min(_values(hours, f"{channel}_min"), default=0)


def _share(hours: Sequence[Hour], count: str) -> float:
    return 100 * sum(_values(hours, count)) / sum(hour.readings for hour in hours)


def _stuck(recent: _Recent) -> Finding | None:
    if now := recent.streak(lambda hour: bool(hour.stuck)):
        return Finding("stuck", "warning", {"since": recent.when(now[0])})
    if past := [hour for hour in recent.last(7 * 24) if hour.stuck]:
        return Finding("was_stuck", "hint", {"hours": len(past), "until": recent.when(past[-1])})
    return None


def _one_channel_stuck(recent: _Recent) -> Finding | None:
    day = recent.last(36)
    if day[-1].stuck:
        return None
    for channel in AIR:
        values = _values(day, channel)
        # Air at saturation has its own check.
        if len(values) >= 30 and not _spread(day, channel) and not (channel == "humidity" and day[-1].wet):
            return Finding(f"{channel}_stuck", "warning", {"value": values[0]})
    return None


def _failing(recent: _Recent) -> Finding | None:
    hours = recent.last(3)
    if (share := _share(hours, "blanks")) >= 30:
        return Finding("air_missing", "warning", {"percent": round(share)})
    if len(hours) == 3 and all(hour.temperature_coverage < MIN_COVERAGE and not hour.frost_jumps for hour in hours):
        return Finding("sparse", "warning", {"percent": round(100 * hours[-1].temperature_coverage)})
    return None


def _spikes(recent: _Recent) -> Finding | None:
    day = recent.last(24)
    if count := sum(hour.spikes for hour in day):
        many = count >= 5 and count >= sum(hour.readings for hour in day[:-1]) / 20 > 0
        return Finding("spikes", "warning" if many else "hint", {"count": count})
    return None


def _frost(recent: _Recent) -> Finding | None:
    jumps = [hour for hour in recent.last(7 * 24) if hour.frost_jumps]
    return Finding("frost_jump", "warning", {"when": recent.when(jumps[-1])}) if jumps else None


def _wetness(recent: _Recent) -> Finding | None:
    if (
        len(wet := recent.streak(lambda hour: hour.wet_from == "humidity" and bool(hour.wet), has="wet"))
        >= NEVER_DRIES_HOURS
    ):
        return Finding("never_dries", "warning", {"since": recent.when(wet[0])})
    if len(dry := recent.streak(lambda hour: not hour.wet, has="humidity_median")) >= NEVER_WET_HOURS:
        highest = round(max(_values(dry, "humidity_median")))
        return Finding("never_wet", "hint", {"days": len(dry) // 24, "highest": highest})
    return None


def _probe(recent: _Recent) -> Finding | None:
    day = recent.last(24)
    if (share := _share(day, "soil_beyond")) >= 10:
        return Finding("soil_beyond", "warning", {"percent": round(share)})
    soil = _values(day, "soil")
    if len(soil) >= 20 and not _spread(day, "soil") and soil[0] in (0, 100):
        return Finding("soil_pinned", "warning", {"value": soil[0]})
    both = [hour for hour in recent.last(48) if hour.soil is not None and hour.light is not None]
    soil, light = _values(both, "soil"), _values(both, "light")
    moving = len(both) >= 12 and min(max(each) - min(each) for each in (soil, light)) >= 15
    if moving and abs(statistics.correlation(soil, light)) >= 0.95:
        return Finding("soil_follows_light", "warning", {})
    return None


def _drift(recent: _Recent) -> Finding | None:
    """Rain and watering bring soil back to the same wettest value. A corroding probe's moves steadily away."""
    weeks: dict[int, list[float]] = {}
    for time, soil in recent.soil.items():
        if time <= recent.newest:
            weeks.setdefault((time - recent.newest - 1) // (7 * times.DAY), []).append(soil)
    wettest = {week: max(values) for week, values in sorted(weeks.items()) if len(values) >= 3 * 24}
    peaks = list(wettest.values())
    if len(peaks) >= 7 and abs(peaks[-1] - peaks[0]) >= 8 and abs(statistics.correlation(list(wettest), peaks)) >= 0.95:
        return Finding("soil_drift", "hint", {"weeks": len(peaks), "first": round(peaks[0]), "last": round(peaks[-1])})
    return None


def _leaf_sensor(recent: _Recent) -> Finding | None:
    if "leaf_wetness" not in recent.channels:
        return None
    if failed := recent.streak(lambda hour: bool(hour.leaf_fault), has="leaf_wetness"):
        return Finding(f"leaf_{failed[-1].leaf_fault}", "warning", {"since": recent.when(failed[0])})
    return None


def _gauge(recent: _Recent) -> Finding | None:
    """Dew does not last into the afternoon, so wet afternoons with no rain at all point to a blocked funnel."""
    if not _values(recent.last(24), "rain"):
        return None
    rainless = recent.streak(lambda hour: not hour.get("rain"), has="rain")
    moments = (times.to_datetime(hour.time, recent.zone) for hour in rainless if hour.wet)
    afternoons = Counter(moment.date() for moment in moments if 11 <= moment.hour < 17)
    if (count := sum(hours >= 4 for hours in afternoons.values())) >= 4:
        return Finding("gauge_blocked", "warning", {"since": recent.when(rainless[0]), "count": count})
    return None


def _disputes(recent: _Recent) -> Finding | None:
    doubtful = [hour for hour in recent.last(7 * 24) if hour.doubtful]
    severity: Severity = "warning" if any(hour.doubtful for hour in recent.last(24)) else "hint"
    return (
        Finding("sources_disagree", severity, {"hours": len(doubtful), "until": recent.when(doubtful[-1])})
        if doubtful
        else None
    )


_LASTING = (_stuck, _one_channel_stuck, _failing, _wetness, _leaf_sensor, _gauge, _disputes, _probe, _drift)
