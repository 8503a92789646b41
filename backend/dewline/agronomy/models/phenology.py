"""Growth stages estimated from the weather.

A crop's development is one number, its position, and each stage starts at a position. Gaps in the weather turn it into
a range. A recorded stage moves the position to agree with it, and closes the range.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from math import ceil, inf
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, PrivateAttr, model_validator

from dewline.agronomy.days import Day
from dewline.agronomy.models import Celsius, LastRecords, Level, Model, Step, Text, joined
from dewline.agronomy.models.unseen import Bounds, Rates, Unseen, is_whole, seen_share, unseen_share
from dewline.agronomy.weather import single_sine
from dewline.errors import BadInput, did_you_mean
from dewline.locales import Message, message

_FURTHEST_PROJECTION = 90  # days. The last week's pace says nothing of another season.
_AUTUMN = 10  # the month from which an orchard's season leads up to the next spring


class Growth(NamedTuple):
    since: str | None = None  # the day that the count started, or that of the record that it runs on from
    positions: Sequence[float] | None = None  # `Bounds` without the open gap; None with no count to go by
    unseen: Sequence[Any] = ()  # the open gap, as `Unseen`
    gap_from: str | None = None  # its first day
    missed_days: float = 0  # in all gaps since `since`
    record: Sequence[str] = ()  # the date and stage of the last record that was taken in


class StageModel(Model):
    """What every estimate shares: records, gaps and wording. A subclass says how a day moves the position."""

    is_risk = False

    kind: Literal["growth"]
    leafless: list[str] = Field(default_factory=list)  # the stages that may lower a warning
    _names: Mapping[str, Text] = PrivateAttr(default_factory=dict)

    @abstractmethod
    def stage_starts(self, last: LastRecords) -> Mapping[str, float]:
        """The stages that it estimates, in order, with the position at which each starts. The first starts at 0."""

    @abstractmethod
    def rates(self, day: Day, last: LastRecords) -> Rates:
        """What the day's temperatures allow, as if all of it had been like the hours that were seen."""

    @abstractmethod
    def grow(self, position: float, rates: Rates, day: date, share: float, last: LastRecords) -> float:
        """The position after this share of a day."""

    def missing_facts(self, last: LastRecords) -> list[Message]:
        """What the grower must give before there can be an estimate."""
        return []

    def counts_from(self, planted: date, latitude: float | None) -> date | None:
        """The first day of development, or None if only a recorded stage can start the count."""
        return planted + timedelta(days=1)

    @property
    def from_planting(self) -> bool:
        return True

    def bind(self, key: str, names: Mapping[str, Text]) -> None:
        """Take the crop's stages, which must include its own in the same order."""
        own = list(self.stage_starts(LastRecords()))
        for stage in (*own, *self.leafless):
            if stage not in names:
                raise BadInput("error.crop.no_stage", key=key, stage=stage, hint=did_you_mean(stage, names))
        if own != [stage for stage in names if stage in own]:
            raise BadInput("error.crop.stage_order", key=key)
        self._names = names

    def thresholds(self, total: float) -> list[tuple[Level, float]]:
        return []

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        if last.planted is None:
            return _no_estimate(None, message("risk.stage.unconfirmed"))
        if missing := self.missing_facts(last):
            return _no_estimate(None, joined(*missing))
        first = self.counts_from(last.planted, last.latitude)
        before = Growth(*state) if state else self._begin(first, day.date)
        grown = self._advance(before, day, last, first)
        value = grown.positions[1] - before.positions[1] if grown.positions and before.positions else 0
        growth = self._take_record(self._close_gap(grown, last), last)
        if positions := self._positions(growth, last):
            return self._estimate(growth, positions, round(value, 2), day, last)
        return _no_estimate(growth, self._why_not(growth, first, last))

    def _begin(self, first: date | None, today: date) -> Growth:
        if first is None:
            return Growth()
        missed = max((today - first).days, 0)
        since = first - timedelta(days=1) if self.from_planting else first
        return Growth(str(since), [0, 0, 0], Unseen(days=missed), str(first) if missed else None, missed)

    def _advance(self, before: Growth, day: Day, last: LastRecords, first: date | None) -> Growth:
        rates = self.rates(day, last) if day.seen else ()
        after = before._replace(unseen=Unseen(*before.unseen).after(day, rates))
        if before.positions is None or (first and day.date < first):
            return after._replace(unseen=Unseen(*after.unseen).closed())
        if rates:
            share = seen_share(day)
            moved = [round(self.grow(each, rates, day.date, share, last), 4) for each in before.positions]
            after = after._replace(positions=moved)
        if missed := unseen_share(day):
            days = round(before.missed_days + missed, 4)
            after = after._replace(gap_from=before.gap_from or str(day.date), missed_days=days)
        return after

    def _close_gap(self, growth: Growth, last: LastRecords) -> Growth:
        unseen = Unseen(*growth.unseen)
        if not unseen.is_final:
            return growth
        return growth._replace(positions=self._positions(growth, last), unseen=unseen.closed(), gap_from=None)

    def _positions(self, growth: Growth, last: LastRecords) -> Bounds[float] | None:
        """With what the open gap was worth, or None if nothing can be said."""
        unseen = Unseen(*growth.unseen)
        if growth.positions is None or not unseen.is_bounded:
            return None
        positions = list(growth.positions)
        for number in range(ceil(unseen.days)) if growth.gap_from else ():
            day = date.fromisoformat(growth.gap_from or "") + timedelta(days=number)
            share, tracks = min(unseen.days - number, 1), zip(positions, unseen.rates(), strict=True)
            positions = [self.grow(position, rates, day, share, last) for position, rates in tracks]
        return Bounds._make(sorted(round(each, 4) for each in positions))

    def _take_record(self, growth: Growth, last: LastRecords) -> Growth:
        """A record that agrees with the estimate confirms it. Otherwise its stage is taken to have just begun."""
        records = [[str(day), stage] for day, stage in last.stages if stage in self._names]
        if not records or records[-1] == list(growth.record):
            return growth
        day, stage = records[-1]
        start, end = self._span(stage, last)
        known = self._positions(growth, last)
        if known and start <= known.likely < end:
            position = known.likely
        elif start > 0:
            position = start
        elif known or self.from_planting:
            position = end / 2  # a crop that is late to come up is not newly planted
        else:
            return growth._replace(record=records[-1])  # "dormant" does not tell how near the spring is
        return Growth(day, [position] * 3, Unseen(*growth.unseen).closed(), record=records[-1])

    def _span(self, stage: str, last: LastRecords) -> tuple[float, float]:
        """The positions of a stage. Those that are only ever recorded share the way with the one before them."""
        starts, order = self.stage_starts(last), list(self._names)
        place = order.index(stage)
        before = max((order.index(each) for each in starts if order.index(each) <= place), default=0)
        after = min((order.index(each) for each in starts if order.index(each) > place), default=None)
        start = starts.get(order[before], 0)
        if after is None:
            return start, inf
        end = starts[order[after]]
        return start + (end - start) * (place - before) / (after - before), end

    def _estimate(self, growth: Growth, positions: Bounds[float], value: float, day: Day, last: LastRecords) -> Step:
        starts, order = self.stage_starts(last), list(self._names)
        recorded = growth.record[1] if growth.record else order[0]

        def stage_at(position: float) -> str:
            return max([recorded, *(each for each in starts if starts[each] <= position + 1e-4)], key=order.index)

        earliest, stage, latest = map(stage_at, positions)
        possible = order[order.index(earliest) : order.index(latest) + 1]
        if stage in self.leafless and (leafy := [each for each in possible if each not in self.leafless]):
            place = order.index(stage)
            stage = min(leafy, key=lambda each: abs(order.index(each) - place))

        facts = {"stage": self._names[stage], "date": growth.since}
        if growth.record and stage == recorded:
            parts = [message("risk.stage.recorded", **facts | {"date": growth.record[0]})]
        elif growth.record and growth.record[0] == growth.since:
            parts = [message("risk.stage.from_record", recorded=self._names[recorded], **facts)]
        else:
            parts = [message("risk.stage.from_planting" if self.from_planting else "risk.stage.from_date", **facts)]
        if earliest != latest:
            ends = {"first": self._names[earliest], "last": self._names[latest]}
            parts.append(message("risk.stage.range", days=ceil(growth.missed_days), **ends))

        step = Step(growth, value, round(positions.likely, 2), "low", joined(*parts), False, stage=stage)
        following = next((each for each in starts if order.index(each) > order.index(stage)), None)
        if following is None:
            return step
        pace = Unseen(*growth.unseen).pace()
        dates = {each: self._reaches(starts[following], each, pace, day, last) for each in set(positions)}
        late, likely, early = (dates[each] for each in positions)
        name = self._names[following]
        if early and late and early != late:
            parts.append(message("risk.stage.next_between", stage=name, first=str(early), last=str(late)))
            step = step._replace(projected_earliest=early, projected_latest=late)
        elif likely:
            parts.append(message("risk.stage.next_around", stage=name, date=str(likely)))
        else:
            parts.append(message("risk.stage.next", stage=name))
        return step._replace(reason=joined(*parts), projected=likely)

    def _reaches(self, goal: float, position: float, pace: Rates, today: Day, last: LastRecords) -> date | None:
        """The day on which the goal is reached at this pace."""
        rest_of_today = 0 if is_whole(today) else 1 - len(today.hours) / today.length
        for ahead in range(_FURTHEST_PROJECTION + 1) if pace else ():
            day = today.date + timedelta(days=ahead)
            position = self.grow(position, pace, day, 1 if ahead else rest_of_today, last)
            if position + 1e-4 >= goal:
                return day
        return None

    def _why_not(self, growth: Growth, first: date | None, last: LastRecords) -> Message:
        if growth.missed_days:
            return message("risk.stage.too_many_missing", days=ceil(growth.missed_days), date=growth.since)
        second = self._names[list(self.stage_starts(last))[1]]
        if last.latitude is None:
            return joined(message("risk.stage.needs_location"), message("risk.stage.or_record", stage=second))
        return message("risk.stage.needs_record", stage=second)


def _no_estimate(state: Growth | None, reason: Message) -> Step:
    return Step(state, 0, None, "low", joined(message("risk.stage.none"), reason), False)


class DegreeDayStages(StageModel):
    """Stages at fixed sums of degree-days, from planting or from 1 January."""

    unit = "degree_days"
    rising = ("base cutoff",)

    type: Literal["degree_day_stages"]
    base: Celsius
    cutoff: Celsius | None = None
    sine: bool = False  # the single sine, and not the mean of the day's extremes
    starts: dict[str, float] = Field(min_length=2)
    new_year_north_of: float | None = Field(None, ge=0, le=90)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if min(self.starts.values()) != 0 or len(set(self.starts.values())) < len(self.starts):
            raise BadInput("error.crop.stage_starts")
        return self

    @property
    def from_planting(self) -> bool:
        return self.new_year_north_of is None

    def counts_from(self, planted: date, latitude: float | None) -> date | None:
        if self.new_year_north_of is None:
            return super().counts_from(planted, latitude)
        if latitude is None or latitude < self.new_year_north_of:
            return None
        return date(planted.year + (planted.month >= _AUTUMN), 1, 1)

    def first_day(self, planted: date, latitude: float | None) -> date:
        return min(planted, self.counts_from(planted, latitude) or planted)

    def stage_starts(self, last: LastRecords) -> Mapping[str, float]:
        return dict(sorted(self.starts.items(), key=lambda each: each[1]))

    def rates(self, day: Day, last: LastRecords) -> Rates:
        if self.sine:
            return [float(single_sine(day.minimum, day.maximum, self.base, self.cutoff))]
        ceiling = inf if self.cutoff is None else self.cutoff
        return [max((min(day.minimum, ceiling) + min(day.maximum, ceiling)) / 2 - self.base, 0)]

    def grow(self, position: float, rates: Rates, day: date, share: float, last: LastRecords) -> float:
        return position + rates[0] * share
