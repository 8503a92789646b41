"""Works out how to decode a file, or which options the user must give. It never picks between two sound readings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from dewline import times
from dewline.errors import BadInput
from dewline.formats.cells import quoted
from dewline.formats.decode.files import station_key
from dewline.formats.decode.values import HOT
from dewline.formats.decoding import DEFAULT_INTERVAL, Decoding
from dewline.formats.detect.guess import guess
from dewline.formats.detect.roles import Guess
from dewline.formats.detect.survey import Survey
from dewline.formats.labels import listed, plain
from dewline.formats.options import Need, Options, Undecided, parse_interval
from dewline.formats.stamps import Day, Stamp

# A time zone set wrongly can put a sound file this far ahead of the clock.
_LEEWAY = 2 * times.DAY
# PlatformIO names a log for the moment that it began.
_NAMED_START = re.compile(r"device-monitor-(\d\d)(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)")
_ORDER_HINTS = {"dmy": r"\bdd mm (?:yy|aa)", "mdy": r"\bmm dd (?:yy|aa)", "ymd": r"\b(?:yy|aa) mm dd\b"}
_CONTROLS = bytes([*range(1, 9), *range(14, 27), *range(28, 32)])


class Detected(NamedTuple):
    decoding: Decoding
    lines: int
    unused: tuple[str, ...]  # the labels of numbers that are not read


def detect(blocks: Iterator[Sequence[bytes]], options: Options, *, name: str, station: str, now: int) -> Detected:
    """Reads all the blocks, but parses only as many as it must. Raises Undecided, or BadInput for a hopeless file."""
    head = next(blocks, [])
    guessed = _guess(head, options, name)
    decoding = replace(
        guessed.decoding,
        zone=options.tz or "UTC",
        interval=parse_interval(options.interval) if options.interval else DEFAULT_INTERVAL,
        until=now + _LEEWAY,
    )
    survey = Survey(decoding)
    survey.read(chain([head], blocks))
    needs = list(guessed.needs)
    decoding = _settle_values(decoding, survey, options, needs)
    decoding = _settle_order(decoding, survey, options, needs, name)
    decoding = _settle_start(decoding, survey, options, needs, name, guessed.doubt)
    decoding = _settle_station(decoding, survey, station, needs)
    if needs:
        raise Undecided(name, needs)
    return Detected(decoding, survey.lines, guessed.unused)


def _guess(head: Sequence[bytes], options: Options, name: str) -> Guess:
    text = b"".join(head)[:65536]
    if not text.strip(b" \t\0\xef\xbb\xbf"):
        raise BadInput(f"{name} is empty.")
    is_binary = 20 * (len(text) - len(text.translate(None, _CONTROLS))) > len(text) and b"$DEW," not in text
    try:
        guessed = guess(head, options.columns)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None
    if is_binary and (not guessed or guessed.needs or len(text) > 4096):
        raise BadInput(f"{name} is not text. If it is a serial log, it was captured at the wrong baud rate.")
    if not guessed:
        first = next(line for line in head if line.strip())
        if first.lstrip().startswith(b"[{"):
            raise BadInput(f"{name} is a JSON array. Put each object on a line of its own, as `jq -c '.[]'` does.")
        raise BadInput(
            f"{name} has nothing that looks like a reading. It begins {quoted(first.decode(errors='replace'))}."
        )
    return guessed


def _settle_values(decoding: Decoding, survey: Survey, options: Options, needs: list[Need]) -> Decoding:
    if survey.share("temperature", "hot") > 0.5 and not options.units:
        needs.append(Need("units", f"its temperatures have no unit, and most are above {HOT}.", "c|f", ("c", "f")))
    # Where percent is on good authority, a few values above 100 are faults rather than proof of counts.
    tolerated = 0.5 if options.scale == "percent" or survey.is_prototype else 0
    channels = ("soil", "light")
    return replace(
        decoding,
        units=options.units or "c",
        counts=tuple(c for c in channels if options.scale == "counts" or survey.share(c, "counts") > tolerated),
        beyond=tuple(c for c in channels if _is_on_another_scale(survey, c)),
        fraction=survey.share("humidity", "fraction") > 0.9,
    )


def _is_on_another_scale(survey: Survey, channel: str) -> bool:
    """Such as lux, a 12-bit converter's counts, or cubic metres of water to one of soil."""
    is_large = survey.share(channel, "beyond") > 0.2 and survey.tally[channel, "beyond"] > 1
    return is_large or (channel == "soil" and survey.share(channel, "fraction") > 0.9)


def _settle_order(decoding: Decoding, survey: Survey, options: Options, needs: list[Need], name: str) -> Decoding:
    order = None
    if survey.days:
        header = " ".join(plain(column.label) for column in decoding.columns)
        hinted = next((order for order, hint in _ORDER_HINTS.items() if re.search(hint, header)), None)
        possible = _possible_orders(survey)
        order = options.date_order or (hinted if hinted in possible else possible[0])
        example = "/".join(f"{number:02}" for number in max(survey.days)[:3] if number >= 0)
        if order not in (*survey.orders(), "ymd"):
            raise BadInput(f"{name}: dates such as {example} cannot be read with --date-order {order}.")
        if len(possible) > 1 and not options.date_order and hinted not in possible:
            reason = f"its dates, such as {example}, can be read in more than one order."
            needs.append(Need("date_order", reason, "|".join(possible), tuple(possible)))
    return replace(decoding, date_order=order, newest_first=survey.is_newest_first(order))


def _possible_orders(survey: Survey) -> list[str]:
    days = survey.days
    orders = ["dmy"] if all(day.first == day.second for day in days) else survey.orders()
    # In 25/03/14, 25/03/15 it is hardly the year that changes.
    is_year_first = len({day.third for day in days}) > len({day.first for day in days}) and all(map(_fits_ymd, days))
    return [*orders, "ymd"] if is_year_first else orders


def _fits_ymd(day: Day) -> bool:
    return 1 <= day.second <= 12 and 1 <= day.third <= 31


def _settle_start(
    decoding: Decoding, survey: Survey, options: Options, needs: list[Need], name: str, doubt: str | None
) -> Decoding:
    stamps = sorted(survey.stamps, key=lambda stamp: (stamp.has_year, stamp.day is not None))
    usual = stamps[len(stamps) // 2] if stamps else None
    if decoding.clock != "interval" and (not usual or usual.has_year):
        return decoding
    is_on_clock = usual is not None and not usual.elapsed
    stopwatch = is_on_clock and _is_stopwatch(decoding, survey.stamps[0], options)
    decoding = replace(decoding, banners=survey.has_banner, stopwatch=stopwatch)
    needs_time = stopwatch or not is_on_clock
    if decoding.clock == "interval" and doubt and not options.interval:
        needs.append(Need("interval", f"{doubt}, so the readings can only be spaced evenly.", "10s"))
    if options.start and (options.start_has_time or not needs_time):
        start = times.parse(options.start, decoding.zone)
        day = times.to_datetime(start, decoding.zone).date()
        return replace(decoding, start=start if needs_time else times.start_of(day, decoding.zone))
    if survey.has_banner:
        return decoding
    if (named := _start_in_name(name, decoding.zone)) and not options.start:
        return replace(decoding, start=named if needs_time else named - times.MINUTE)
    lacks = "no time" if not usual else "only elapsed time" if needs_time else "no year" if usual.day else "no date"
    wanted = "date and time" if needs_time else "date"
    example = "2025-03-14T18:30:00" if needs_time else "2025-03-14"
    needs.append(Need("start", f"its lines carry {lacks}. Give the {wanted} of the first one.", example))
    return decoding


def _is_stopwatch(decoding: Decoding, first: Stamp, options: Options) -> bool:
    """Whether 00:00:10 is a count: its column says so, or it begins at zero though the user's start is not midnight."""
    if first.day:
        return False
    if any({"elapsed", "uptime"} & set(plain(column.label).split()) for column in decoding.columns):
        return True
    if not options.start or not options.start_has_time or first.time >= times.MINUTE:
        return False
    return "00:05" < f"{times.to_datetime(times.parse(options.start)):%H:%M}" < "23:55"


def _start_in_name(name: str, zone: str) -> int | None:
    if match := _NAMED_START.search(name):
        with suppress(BadInput):
            return times.parse("20{}-{}-{}T{}:{}:{}".format(*match.groups()), zone)
    return None


def _settle_station(decoding: Decoding, survey: Survey, station: str, needs: list[Need]) -> Decoding:
    keys = sorted(set(map(station_key, survey.stations)))
    if len(keys) < 2:
        return decoding
    if station not in keys:
        needs.append(which_station(keys))
    return replace(decoding, only=station)


def which_station(keys: Sequence[str]) -> Need:
    shown = listed(keys if len(keys) <= 12 else [*keys[:12], "more"], "and")
    return Need("station", f"it holds several stations ({shown}). Replay it once for each.", keys[0], tuple(keys))
