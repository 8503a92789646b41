from types import SimpleNamespace

import pytest

from dewline import changes, stores
from dewline.changes import Change
from dewline.times import DAY, HOUR


def read(*extras):
    return changes.from_events({stores.readings: [SimpleNamespace(extra=extra) for extra in extras]})


def test_near_ranges_merge_and_distant_ones_stay_apart():
    sent = [
        Change("a", DAY, DAY + 1),
        Change("a", 0, 10),
        Change("b", 5, 6),
        Change("a", 20, HOUR),
        Change("a", 0, 1, "f"),
    ]
    assert read(*(changes.to_extra([each]) for each in sent)) == [
        Change("a", 0, HOUR),
        Change("a", DAY, DAY + 1),
        Change("a", 0, 1, "f"),
        Change("b", 5, 6),
    ]


def test_a_station_alone_means_all_time():
    assert read({"changes": [{"station": "a"}]}) == read(changes.to_extra([Change("a")])) == [Change("a")]


@pytest.mark.parametrize(
    "nonsense", [None, 3, "a", ["a"], [3], [{}], [{"station": "a", "from": "soon"}], [{"station": "a", "to": 1}]]
)
def test_an_event_that_makes_no_sense_names_no_change(nonsense):
    assert read({"changes": nonsense}) == []
