"""Works out how to decode a file, or which options the user must give. Where two would fit, it asks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise

from dewline import times
from dewline.channels import MAX_COUNT
from dewline.errors import BadInput
from dewline.formats import frame
from dewline.formats.cells import quoted, text_of
from dewline.formats.decode.capture import is_prototype
from dewline.formats.decode.files import banners, captured, stamp_for
from dewline.formats.decode.table import Table
from dewline.formats.decode.values import HOT, SCALED, Draft, measure
from dewline.formats.decoding import DEFAULT_INTERVAL, EDITION, Decoding
from dewline.formats.detect.guess import guess
from dewline.formats.detect.roles import Detected, some
from dewline.formats.detect.weather import WeatherSurvey
from dewline.formats.labels import station_ids
from dewline.formats.options import Need, Options, Undecided, parse_interval
from dewline.formats.stamps import Day, Stamp
from dewline.formats.words import plain
from dewline.locales import Message, message

# A time zone set wrongly can put a sound file this far ahead of the clock.
_LEEWAY = 2 * times.DAY
# PlatformIO names a log for the moment that it began.
_NAMED_START = re.compile(r"device-monitor-(\d\d)(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)")
_ORDER_HINTS = {"dmy": r"\bdd mm (?:yy|aa)", "mdy": r"\bmm dd (?:yy|aa)", "ymd": r"\b(?:yy|aa) mm dd\b"}
_DATE_LENGTH = len("2025-03-14")
_CONTROLS = bytes([*range(1, 9), *range(14, 27), *range(28, 32)])
# After the first few blocks, only a share of each is read, unless a single line could still change the result.
_WHOLE_BLOCKS = 2
_SHARE = 16
_MOST_KEPT = 1000
_SENTINELS = {9999, 65535}


class Survey:
    """What only the whole of a file can show: how high its values go, and how its dates run."""

    def __init__(self, decoding: Decoding, head: Sequence[bytes], weather: WeatherSurvey) -> None:
        self._decoding = decoding = weather.watching(decoding)
        self._weather = weather
        self.lines = 0
        self.stamps: list[Stamp] = []  # the first few
        self.days: set[Day] = set()  # those whose order is not plain from how they are written
        self.stations: set[str] = set()
        drafts = self._drafts(head, Table(decoding, None))
        first = next((draft.n for draft, _ in drafts if draft.fields or draft.values), len(head))
        self.has_banner = any(banners(head[:first]))  # before the first reading
        self.is_prototype = any(is_prototype(text_of(line)) for line in head[first - 1 : first + 8])
        # For each channel, of the values that state no unit: how many there are, and how many are of each kind.
        self.tally: Counter[tuple[str, str]] = Counter()

    def read(self, blocks: Iterable[Sequence[bytes]]) -> None:
        table = Table(self._decoding, None)
        for index, lines in enumerate(blocks):
            if self._decoding.payload == "frame" and index and not self._is_order_open():
                self._take(captured(self._decoding, [line for line in lines if frame.START not in line], 1))
            elif index < _WHOLE_BLOCKS or self._needs_every_line():
                self._take(self._drafts(lines, table))
            else:
                self._take(self._drafts(lines[: len(lines) // _SHARE], table), weight=_SHARE)
            self.lines += len(lines)

    def share(self, channel: str, kind: str) -> float:
        return self.tally[channel, kind] / (self.tally[channel, "all"] or 1)

    def orders(self) -> list[str]:
        """The orders of day and month that fit as many of the dates as any does."""
        fitting = {
            order: sum(1 <= day[order.index("m")] <= 12 and 1 <= day[order.index("d")] <= 31 for day in self.days)
            for order in ("dmy", "mdy")
        }
        return [order for order, count in fitting.items() if count == max(fitting.values())]

    def is_newest_first(self, order: str | None) -> bool:
        def key(stamp: Stamp) -> tuple[int, ...]:
            day = stamp.day or Day(0, 0, 0)
            return *(day[:3] if day.is_ordered else (day[(order or "dmy").index(part)] for part in "ymd")), stamp.time

        steps: Counter[bool] = Counter()
        for before, after in pairwise(self.stamps):
            if key(before) != key(after):
                is_on_clock = not after.day and not after.elapsed
                steps[
                    (after.time - before.time) % times.DAY > times.DAY // 2 if is_on_clock else key(after) < key(before)
                ] += 1
        # Without a year, one step back may be New Year or a restart.
        is_dated = bool(self.stamps and self.stamps[0].has_year)
        may_be = is_dated or self._decoding.clock == "fields"
        return may_be and steps[True] > 2 * steps[False] + (not is_dated)

    def _drafts(self, lines: Sequence[bytes], table: Table) -> Iterable[tuple[Draft, bool]]:
        if self._decoding.payload == "table":
            return table.drafts(lines, self.lines + 1, final=True)
        return captured(self._decoding, lines, self.lines + 1)

    def _is_order_open(self) -> bool:
        return bool(self.days) and len(self.orders()) > 1

    def _needs_every_line(self) -> bool:
        is_scale_open = any(self.tally[each, "all"] and not self.tally[each, "counts"] for each in SCALED)
        is_open = (is_scale_open and not self.is_prototype) or self._is_order_open() or self._weather.awaits_rain
        return is_open or len(self.stations) == 1

    def _take(self, drafts: Iterable[tuple[Draft, bool]], weight: int = 1) -> None:
        for draft, _ in drafts:
            if not (draft.fields or draft.values):
                continue
            if stamp := stamp_for(self._decoding, draft):
                if len(self.stamps) < _MOST_KEPT:
                    self.stamps.append(stamp)
                if stamp.day and not stamp.day.is_ordered and len(self.days) < _MOST_KEPT:
                    self.days.add(stamp.day)
            if (station := draft.fields.get("station", "").strip()) and len(self.stations) < _MOST_KEPT:
                self.stations.add(station)
            if draft.fields:
                self._count(draft, weight)
                self._weather.add(draft)

    def _count(self, draft: Draft, weight: int) -> None:
        kinds = []
        value, unit = measure(draft, "temperature")
        if value and unit is None and -80 < value < 200:
            kinds.append(("temperature", "hot" if value > HOT else "cool"))
        value, unit = measure(draft, "humidity")
        if value and 0 < value <= 100:
            kinds.append(("humidity", "fraction" if value <= 1 else "percent"))
        for channel in SCALED:
            value, unit = measure(draft, channel)
            if value is not None and unit is None and value >= 0 and value not in _SENTINELS:
                small = "fraction" if 0 < value < 1 else "percent"
                kinds.append((channel, small if value <= 100 else "counts" if value <= MAX_COUNT else "beyond"))
        for channel, kind in kinds:
            self.tally[channel, "all"] += weight
            self.tally[channel, kind] += weight


def detect(
    blocks: Iterator[Sequence[bytes]], options: Options, *, name: str, station: str, now: int, edition: int = EDITION
) -> Detected:
    """Reads all the blocks, but parses only as many as it must. Raises Undecided, or BadInput for a hopeless file."""
    head = next(blocks, [])
    guessed = _guess(head, options, name, edition)
    interval = parse_interval(options.interval) if options.interval else DEFAULT_INTERVAL
    decoding = replace(guessed.decoding, zone=options.tz or "UTC", interval=interval, until=now + _LEEWAY)
    weather = WeatherSurvey(guessed, options)
    survey = Survey(decoding, head, weather)
    survey.read(chain([head], blocks))
    needs = list(guessed.needs)
    decoding = _with_units(decoding, survey, options, needs)
    decoding = _with_date_order(decoding, survey, options, needs, name)
    decoding = _with_start(decoding, survey, options, needs, name, guessed.doubt)
    ids = [station_ids(each) for each in survey.stations]
    if len({current for current, _ in ids}) > 1:
        decoding = replace(decoding, only=station)
        needs += [] if any(station in each for each in ids) else [which_station(sorted({each[0] for each in ids}))]
    detected = weather.finish(decoding, survey.stamps, survey.share("temperature", "cool") > 0.5, needs)
    if needs:
        raise Undecided(name, needs)
    return detected._replace(lines=survey.lines)


def _guess(head: Sequence[bytes], options: Options, name: str, edition: int) -> Detected:
    text = b"".join(head)[:65536]
    if not text.strip(b" \t\0\xef\xbb\xbf"):
        raise BadInput("replay.file.empty", name=name)
    is_binary = 20 * (len(text) - len(text.translate(None, _CONTROLS))) > len(text) and b"$DEW," not in text
    try:
        guessed = guess(head, options.columns, edition)
    except BadInput as error:
        raise BadInput("risk.named", name=name, reason=error.message) from None
    if is_binary and (not guessed or guessed.needs or len(text) > 4096):
        raise BadInput("replay.file.binary", name=name)
    if not guessed:
        first = next(line for line in head if line.strip())
        key = "replay.file.json_array" if first.lstrip().startswith(b"[{") else "replay.file.no_readings"
        raise BadInput(key, name=name, text=quoted(text_of(first)))
    return guessed._replace(decoding=replace(guessed.decoding, edition=edition))


def _with_units(decoding: Decoding, survey: Survey, options: Options, needs: list[Need]) -> Decoding:
    if survey.share("temperature", "hot") > 0.5 and not options.units:
        needs.append(Need("units", message("need.units", hot=HOT), "c|f", ("c", "f")))
    # When the values are known to be percent, a few values above 100 are faults rather than proof of counts.
    tolerated = 0.5 if options.scale == "percent" or survey.is_prototype else 0
    return replace(
        decoding,
        units=options.units or "c",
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
