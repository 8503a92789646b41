import sqlite3
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dewline import stores
from dewline.assets import operations
from dewline.formats import frame
from dewline.observations import lines
from dewline.observations.derive import configure
from dewline.observations.streams import Stream
from dewline.times import DAY, HOUR, MINUTE, SECOND
from dewline_edge.event import Line, RawEvent
from tests.support.consumers import Consumers, event
from tests.support.farm import START, Farm, fair


def numbered(farm, count, step=10 * SECOND):
    return farm.lines([(START + n * step, frame.encode(1, n, 20, 60, n % 1024, 5)) for n in range(count)])


def tidy(farm):
    farm.time += 2 * DAY
    farm.hub.engine.trigger("tidy")
    assert not any(run.failed for run in farm.hub.engine.run_pending(only=["tidy"]))


def test_lines_are_stored_once_before_and_after_they_are_merged(farm):
    sent = numbered(farm, 600)
    for batch in (sent[550:], sent[:10], sent[5:20], sent[100:500]):
        farm.send(batch)
    tidy(farm)
    with farm.hub.db.read() as connection:
        assert lines.untidy(connection, farm.time) == []
    farm.send(sent)
    farm.send(sent)
    assert [(int(row["n"]), row["line"].encode()) for row in farm.export("raw")] == [
        (each.n, each.data) for each in sent
    ]
    assert farm.column("readings", "soil_raw") == list(range(600))
    assert (farm.health().lines, farm.health().missing) == (600, 0)


def test_a_damaged_line_is_kept_and_counted_and_gives_no_reading(farm):
    good = frame.encode(1, 1, 20, 87, 500, 500)
    farm.send(farm.lines([(START, good), (START + 1, good.replace(b"87", b"97")), (START + 2, good[:34])]))
    assert (len(farm.export("raw")), farm.health().rejected) == (3, 2)
    assert farm.column("readings", "humidity") == [87]


def test_only_a_reading_equal_in_time_and_values_is_a_duplicate(farm):
    one, other = (frame.encode(1, 1, 20, humidity, None, 500) for humidity in (80, 81))
    farm.send(farm.lines([(START, one), (START, other)]))
    farm.send(farm.lines([(START, one)], stream="second"), stream="second")
    assert farm.column("readings", "humidity") == [80, 81]


def test_a_full_disk_stores_neither_data_nor_event_and_the_batch_can_come_again(farm):
    sent = numbered(farm, 3000)
    farm.send(sent[:1])

    def limit_pages(count):
        with farm.hub.db.write() as connection:
            connection.execute(f"PRAGMA max_page_count = {count}")

    limit_pages(1)
    with pytest.raises(sqlite3.OperationalError, match="full"):
        farm.send(sent)
    assert (len(farm.export("raw")), len(operations.events(farm.hub.engine, stores.readings))) == (1, 1)
    limit_pages(2**30)
    farm.send(sent)
    assert (len(farm.export("readings")), len(operations.events(farm.hub.engine, stores.readings))) == (3000, 2)


def test_a_slow_sketchs_hours_count_at_its_own_interval(farm):
    for line in numbered(farm, 12, step=10 * MINUTE):
        farm.send([line])
        farm.hub.run_pending_jobs()
    assert farm.column("hourly", "coverage") == [1, 1]


def test_a_reading_on_several_lines_is_put_together_as_they_come(farm):
    for n in range(30):
        parts = (b"Temperatura: %d C" % (20 + n % 2), b"Umidade: 80 %", b"Umidade do Solo: 40 %", b"Luz: %d %%" % n)
        for line in farm.lines([(START + n * 10 * SECOND + 20 * i, part) for i, part in enumerate(parts)]):
            farm.send([line])
    rows = [
        tuple(float(row[key]) for key in ("temperature", "humidity", "soil", "light"))
        for row in farm.export("readings")
    ]
    assert rows == [(20 + n % 2, 80, 40, n) for n in range(30)]
    assert farm.derived() == farm.rebuilt()


def test_one_value_above_100_makes_the_earlier_ones_counts_too(farm):
    for n, soil in enumerate((90, 540)):
        farm.send(farm.lines([(START + n * MINUTE, b"T=20 H=60 soil=%d" % soil)]))
    farm.hub.run_pending_jobs()
    assert farm.column("readings", "soil_raw") == [90, 540]


def test_bare_numbers_are_kept_until_the_user_names_the_columns(farm):
    farm.send(farm.lines([(START + n * MINUTE, b"320,540,18.5,88") for n in range(3)]))
    assert (farm.export("readings"), farm.notices()["needs"]) == ([], "warning")
    with farm.hub.db.write() as connection:
        configure(connection, "north", columns="light,soil,temperature,humidity")
    farm.hub.run_pending_jobs()
    assert farm.column("readings", "temperature") == [18.5] * 3
    assert (farm.health().rejected, farm.notices()) == (0, {})


def eventful(time):
    """Two days with a spike on the hour, a sensor stuck through a dawn, and a DHT that drops out."""
    temperature, humidity, soil, light = fair(time)
    hour = (time - START) / HOUR
    if 22 <= hour < 35:
        return 20, 70, soil, light
    if hour == 8:
        return 45, humidity, soil, light
    return (None, None, soil, light) if 40 <= hour < 41.7 else (temperature, humidity, soil, light)


@settings(max_examples=12)
@given(st.lists(st.integers(0, 288), max_size=8), st.randoms())
def test_any_batching_and_order_of_lines_gives_what_a_rebuild_gives(tmp_path_factory, cuts, random):
    with Farm(tmp_path_factory.mktemp("farm")) as farm:
        sent = farm.lines([(t, frame.encode(1, 0, *eventful(t))) for t in range(START, START + 2 * DAY, 10 * MINUTE)])
        edges = sorted({0, 48, 49, 288, *cuts})
        batches = [sent[first:last] for first, last in pairwise(edges)]
        random.shuffle(batches)
        for batch in batches:
            farm.send(batch)
            farm.hub.run_pending_jobs()
            if random.random() < 0.2:
                tidy(farm)
        assert farm.derived() == farm.rebuilt()
        assert farm.notices()["was_stuck"] == "hint"


def test_readings_stored_before_the_hubs_first_start_get_their_hours(tmp_path):
    with Consumers(tmp_path) as bridge_alone:
        bridge_alone.history.store([event(*range(1, 720))])
    with Farm(tmp_path) as farm:
        farm.hub.engine.run_pending(only=["rederive"])
        assert len(farm.export("hourly")) == 2


def test_an_event_of_a_sketch_that_prints_several_lines_costs_no_more_as_its_stream_grows(tmp_path, monkeypatch):
    looked_at, time_of = [], Stream.time_of
    monkeypatch.setattr(Stream, "time_of", lambda stream, line: looked_at.append(line.n) or time_of(stream, line))
    texts, costs = (b"Humidity: 80 %", b"Temperature: 21.5 C"), []
    with Consumers(tmp_path) as hub:
        for first in range(1, 6000, 200):
            stamps = {n: (n + 1) // 2 * 10_000 + (n + 1) % 2 for n in range(first, first + 200)}
            new = [Line(n, START + mono, mono, True, texts[n % 2]) for n, mono in stamps.items()]
            looked_at.clear()
            hub.history.store([RawEvent("north", "first", "boot", new)])
            costs.append(len(looked_at))
        assert hub.query("SELECT count(*) FROM readings WHERE temperature = 2150 AND humidity = 8000") == [(3000,)]
    assert max(costs[-10:]) <= 1.1 * max(costs[:10])
