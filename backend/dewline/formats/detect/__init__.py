"""Works out how to decode a file, or which options the user must give. Where two would fit, it asks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain

from dewline import times
from dewline.channels import MAX_COUNT as MAX_COUNT
from dewline.errors import BadInput
from dewline.formats import frame as frame
from dewline.formats.cells import quoted, text_of
from dewline.formats.decode.capture import is_prototype as is_prototype
from dewline.formats.decode.table import Table as Table
from dewline.formats.decode.values import HOT, SCALED
from dewline.formats.decode.values import Draft as Draft
from dewline.formats.decode.values import measure as measure
from dewline.formats.decoding import DEFAULT_INTERVAL, Decoding
from dewline.formats.decoding import EDITION as EDITION
from dewline.formats.detect.columns import AIR, outdoors_empty, some
from dewline.formats.detect.guess import guess
from dewline.formats.detect.roles import Detected
from dewline.formats.detect.sensors import Blocks, choose_sensor
from dewline.formats.detect.survey import Survey
from dewline.formats.detect.weather import WeatherSurvey
from dewline.formats.labels import station_ids
from dewline.formats.options import Need, Options, Undecided, parse_interval
from dewline.formats.stamps import Day as Day
from dewline.formats.stamps import Stamp
from dewline.formats.words import plain
from dewline.locales import Message, message

# A time zone set wrongly can put a sound file this far ahead of the clock.
LEEWAY = 2 * times.DAY
# PlatformIO names a log for the moment that it began.
_NAMED_START = re.compile(r"device-monitor-(\d\d)(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)")
_ORDER_HINTS = {"dmy": r"\bdd mm (?:yy|aa)", "mdy": r"\bmm dd (?:yy|aa)", "ymd": r"\b(?:yy|aa) mm dd\b"}
_DATE_LENGTH = len("2025-03-14")
_CONTROLS = bytes([*range(1, 9), *range(14, 27), *range(28, 32)])


def detect(blocks: Blocks, options: Options, *, name: str, station: str, now: int) -> Detected:
    """Reads all the blocks, but parses only as many as it must. Raises Undecided, or BadInput for a hopeless file."""
    rest = blocks()
    head = next(rest, [])
    guessed = _guess(head, options, name)
    with _naming(name):
        guessed = choose_sensor(guessed, blocks, options.sensor, station, lambda lines: _guess(lines, options, name))
    if any(need.option == "sensor" for need in guessed.needs):  # the other questions depend on the answer
        raise Undecided(name, guessed.needs, (), guessed.sensors)
    interval = parse_interval(options.interval) if options.interval else DEFAULT_INTERVAL
    decoding = replace(guessed.decoding, zone=options.tz or "UTC", interval=interval, until=now + LEEWAY)
    weather = WeatherSurvey(guessed, options)
    survey = Survey(decoding, head, weather)
    survey.read(chain([head], rest))
    if line := survey.twelve_hour_line:
        raise BadInput("replay.twelve_hours", name=name, line=line)
    empty = [channel for channel in AIR if decoding.has(channel) and channel not in survey.with_values]
    needs = list(guessed.needs) or outdoors_empty(guessed.fields, empty if not options.columns else [])
    is_us = weather.is_in_us_units()
    decoding = _with_degrees(decoding, survey, options, needs, is_us)
    decoding = _with_scales(decoding, survey, options)
    decoding = _with_date_order(decoding, survey, options, needs, name)
    decoding = _with_start(decoding, survey, options, needs, name, guessed.doubt)
    ids = [station_ids(each) for each in survey.stations]
    if len({current for current, _ in ids}) > 1:
        decoding = replace(decoding, only=station)
        needs += [] if any(station in each for each in ids) else [which_station(sorted({each[0] for each in ids}))]
    is_cool = (
        survey.share("temperature", "cool") + survey.share("temperature", "either") > 0.5 and not decoding.unit_changes
    )
    detected = weather.finish(decoding, survey.stamps, is_cool, needs)
    if needs:
        raise Undecided(name, needs, detected.columns, detected.sensors)
    if is_us and is_cool and not options.units:
        detected = detected._replace(notes=(*detected.notes, message("need.celsius_assumed")))
    if decoding.offset is None and guessed.named_zone not in (None, decoding.zone):
        note = message("need.other_zone", named=guessed.named_zone, zone=decoding.zone)
        detected = detected._replace(notes=(*detected.notes, note))
    return detected._replace(lines=survey.lines)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput("risk.named", name=name, reason=error.message) from None


def _guess(head: Sequence[bytes], options: Options, name: str) -> Detected:
    text = b"".join(head)[:65536]
    if not text.strip(b" \t\0\xef\xbb\xbf"):
        raise BadInput("replay.file.empty", name=name)
    is_binary = 20 * (len(text) - len(text.translate(None, _CONTROLS))) > len(text) and b"$DEW," not in text
    with _naming(name):
        guessed = guess(head, options.columns)
    if is_binary and (not guessed or guessed.needs or len(text) > 4096):
        raise BadInput("replay.file.binary", name=name)
    if not guessed:
        first = next(line for line in head if line.strip())
        key = "replay.file.json_array" if first.lstrip().startswith(b"[{") else "replay.file.no_readings"
        raise BadInput(key, name=name, text=quoted(text_of(first)))
    return guessed


def _with_degrees(decoding: Decoding, survey: Survey, options: Options, needs: list[Need], is_us: bool) -> Decoding:
    """The unit of temperatures that state none."""
    changes, is_hot = survey.unit_changes.found, survey.share("temperature", "hot") > 0.5
    is_high = survey.share("temperature", "hot") + survey.share("temperature", "either") > 0.5
    told = options.units if options.units != "mixed" else None
    if changes and options.units == "mixed":
        return replace(decoding, units="c", unit_changes=survey.unit_changes.units())
    if changes and not told:
        reason = message("need.unit_change", **changes[0]._asdict())
        needs.append(Need("units", reason, "mixed|c|f", ("mixed", "c", "f")))
    elif not told and (not is_us if is_hot else is_us and is_high):
        reason = message("need.units", hot=HOT) if is_hot else message("need.us_units")
        needs.append(Need("units", reason, "c|f", ("c", "f")))
    return replace(decoding, units=told or ("f" if is_hot and is_us else "c"))


def _with_scales(decoding: Decoding, survey: Survey, options: Options) -> Decoding:
    # When the values are known to be percent, a few values above 100 are faults rather than proof of counts.
    tolerated = 0.5 if options.scale == "percent" or survey.is_prototype else 0
    return replace(
        decoding,
        counts=tuple(c for c in SCALED if options.scale == "counts" or survey.share(c, "counts") > tolerated),
        beyond=tuple(c for c in SCALED if _is_on_another_scale(survey, c)),
        fraction=survey.share("humidity", "fraction") > 0.9,
    )


def _is_on_another_scale(survey: Survey, channel: str) -> bool:
    """Such as lux, a 12-bit converter's counts, or cubic metres of water to one of soil."""
    is_large = survey.share(channel, "beyond") > 0.2 and survey.tally[channel, "beyond"] > 1
    return is_large or (channel == "soil" and survey.share(channel, "fraction") > 0.9)


def _with_date_order(decoding: Decoding, survey: Survey, options: Options, needs: list[Need], name: str) -> Decoding:
    order = None
    if survey.days:
        header = " ".join(plain(column.label) for column in decoding.columns)
        hinted = next((order for order, hint in _ORDER_HINTS.items() if re.search(hint, header)), None)
        possible = _possible_orders(survey)
        order = options.date_order or (hinted if hinted in possible else possible[0])
        example = "/".join(f"{number:02}" for number in max(survey.days)[:3] if number >= 0)
        if order not in (*survey.orders(), "ymd"):
            raise BadInput("replay.date_order", name=name, example=example, order=order)
        if len(possible) > 1 and not options.date_order and hinted not in possible:
            needs.append(Need("date_order", message("need.order", example=example), "|".join(possible), (*possible,)))
    return replace(decoding, date_order=order, newest_first=survey.is_newest_first(order))


def _possible_orders(survey: Survey) -> list[str]:
    days = survey.days
    orders = ["dmy"] if all(day.first == day.second for day in days) else survey.orders()
    # If the last number changes more than the first, as in 25/03/14 and 25/03/15, the year may come first.
    last_changes = len({day.third for day in days}) > len({day.first for day in days})
    return orders + ["ymd"] * (last_changes and all(1 <= day.second <= 12 and 1 <= day.third <= 31 for day in days))


def _with_start(
    decoding: Decoding, survey: Survey, options: Options, needs: list[Need], name: str, doubt: Message | None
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
        needs.append(Need("interval", doubt, "10s"))
    if options.start and (len(options.start) > _DATE_LENGTH or not needs_time):
        start = times.parse(options.start, decoding.zone)
        day = times.to_datetime(start, decoding.zone).date()
        return replace(decoding, start=start if needs_time else times.start_of(day, decoding.zone))
    if survey.has_banner:
        return decoding
    if (match := _NAMED_START.search(name)) and not options.start:
        with suppress(BadInput):
            start = times.parse("20{}-{}-{}T{}:{}:{}".format(*match.groups()), decoding.zone)
            return replace(decoding, start=start if needs_time else start - times.MINUTE)
    lacks = "no_time" if not usual else "elapsed" if needs_time else "no_year" if usual.day else "no_date"
    needs.append(Need("start", message(f"need.start.{lacks}"), "2025-03-14T18:30:00" if needs_time else "2025-03-14"))
    return decoding


def _is_stopwatch(decoding: Decoding, first: Stamp, options: Options) -> bool:
    """Whether 00:00:10 is elapsed time: its column says so, or it begins at zero and the start is not midnight."""
    if first.day:
        return False
    if any({"elapsed", "uptime"} & set(plain(column.label).split()) for column in decoding.columns):
        return True
    if not options.start or len(options.start) <= _DATE_LENGTH or first.time >= times.MINUTE:
        return False
    return "00:05" < f"{times.to_datetime(times.parse(options.start)):%H:%M}" < "23:55"


def which_station(ids: Sequence[str]) -> Need:
    return Need("station", message("need.station", stations=some(ids, str)), ids[0], tuple(ids))
