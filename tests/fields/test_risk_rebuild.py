"""However readings, calibrations and records arrive, the risk is what `dewline rebuild` gives."""

import contextlib
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from dewline import fields
from dewline.agronomy.calibration import Calibration
from dewline.agronomy.crops import Crops
from dewline.errors import BadInput
from dewline.fields import records
from dewline.formats import frame
from dewline.observations import derive, streams
from dewline.observations.derive import configure
from dewline.stations import calibrations
from dewline.times import DAY, HOUR
from tests.support.farm import START, Farm
from tests.support.growing import day

DAYS = 10
CROPS = Crops()
STREAMS = ("first", "second")


def weather(random):
    """Hourly readings with wet spells, gaps of every length and values that are missing on their own."""
    stamped, hour = [], 0
    while hour < DAYS * 24:
        length, warmth, humidity = (
            random.randint(2, 14),
            random.randint(11, 29),
            random.choice([55, 87, 93, 99, 99, None]),
        )
        for each in range(hour, hour + length):
            stamped.append((START + each * HOUR, frame.encode(1, 0, warmth + each % 3 / 2, humidity, 500, 500)))
        hour += length + random.choice([0, 0, 0, 0, 1, 2, 3, 7, 30])
    return stamped


def pieces(farm, random):
    """Two streams that follow each other, cut into batches."""
    stamped = weather(random)
    turn = random.randrange(len(stamped))
    for stream, part in zip(STREAMS, (stamped[:turn], stamped[turn:]), strict=True):
        lines = farm.lines(part, stream=stream)
        while lines:
            size = random.choice([1, 2, 11, 30, 60])
            yield lines[:size], stream
            lines = lines[size:]


def enter_something(connection, random, now):
    """One of the things that people do, which may be refused."""
    field = random.choice(fields.every(connection))
    some_day, kind = day(random.randint(-2, DAYS)), random.choice(["spray", "count", "biofix"])
    targets = [choice.id for choice in records.choices(CROPS.get(field.crop))[kind]]
    recorded = records.every(connection)
    match random.randrange(12):
        case 0:
            channel, since = random.choice(["temperature", "humidity"]), START + random.randrange(DAYS * 24) * HOUR
            calibrations.add(connection, "north", Calibration(channel, since, random.choice([-4, 4])))
        case 1:
            configure(
                connection,
                "north",
                **random.choice([{"wet_rh": 85}, {"zone": "Asia/Kolkata"}, {"zone": "America/New_York"}]),
            )
        case 2:
            fields.update(connection, CROPS, field.id, planted=some_day, harvest=day(random.randint(4, 20)))
        case 3:
            fields.update(
                connection, CROPS, field.id, **random.choice([{"crop": random.choice(CROPS.names())}, {"stage": "R3"}])
            )
        case 4 if recorded:
            records.update(connection, CROPS, now, random.choice(recorded).id, date=some_day)
        case 5 if recorded:
            records.delete(connection, random.choice(recorded).id)
        case _ if targets:
            value = random.choice([0, 50]) if kind == "count" else None
            records.add(
                connection, CROPS, now, field.id, kind, date=some_day, targets=[random.choice(targets)], value=value
            )


def take_back(connection, name):
    if stream := streams.find(connection, "north", name):
        derive.mark_stale(connection, stream)
        streams.delete(connection, stream)


def everything(farm):
    with farm.hub.db.read() as connection:
        days = connection.execute("SELECT * FROM risk ORDER BY field, model, date").fetchall()
        advice = connection.execute("SELECT field, levels, body FROM advice ORDER BY field").fetchall()
        assert connection.execute("SELECT * FROM risk_failures").fetchall() == []
    return days, advice


@settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True))
def test_any_order_and_batching_gives_what_a_rebuild_gives(random):
    with tempfile.TemporaryDirectory() as folder, Farm(Path(folder)) as farm:
        farm.time = START + (DAYS + 2) * DAY
        batches = list(pieces(farm, random))
        # Mostly in order, as at a real station, with some batches very late.
        order = sorted(range(len(batches)), key=lambda index: index + random.choice([0, 0, 0, 3, 100]))
        for number, (lines, stream) in enumerate(batches[index] for index in order):
            farm.send(lines, stream=stream)
            with contextlib.suppress(BadInput), farm.hub.db.write() as connection:
                if number == 0:
                    fields.create(connection, CROPS, "other", "north", random.choice(CROPS.names()), day(1), day(8))
                elif random.random() < 0.7:
                    enter_something(connection, random, farm.time)
            if random.random() < 0.7:
                farm.hub.run_pending_jobs()
        farm.hub.run_pending_jobs()
        assert everything(farm)[0]
        if random.random() < 0.3:
            with farm.hub.db.write() as connection:
                take_back(connection, random.choice(STREAMS))
            farm.hub.run_pending_jobs()
        piecemeal = everything(farm)

        with farm.hub.db.write() as connection:
            for table in ("readings", "hours", "risk", "advice"):
                connection.execute(f"DELETE FROM {table}")
        farm.hub.rebuild()
        assert everything(farm) == piecemeal
