"""However readings and records arrive, the decisions are those of a rebuild, and missing data is never low."""

import contextlib
import datetime
from random import Random

import pytest

from dewline.errors import BadInput
from dewline.fields import records
from dewline.times import DAY, HOUR
from tests.support import weather
from tests.support.farm import START
from tests.support.growing import Grower, day

DAYS = 14
CROPS = ("potato", "tomato", "grape", "soybean", "apple")


def readings(random):
    """Spells of every wetness, with showers and gaps."""
    hour = tips = 0
    while hour < DAYS * 24:
        length, warmth, humidity = random.randint(4, 20), random.randint(13, 26), random.choice([55, 93, 97, 97])
        for each in range(hour, hour + length):
            tips += random.choice([0, 0, 0, 2, 30]) if humidity == 97 else 0
            yield START + each * HOUR, weather.frame(warmth + each % 3 / 2, humidity, tips=tips)
        hour += length + random.choice([0, 0, 0, 0, 0, 2, 8, 50])


def enter_something(grower, random, crop):
    """A record, a correction or a deletion, which may be refused."""
    known, when = grower.crops.get(crop), day(random.randrange(DAYS))
    target, stage = random.choice(list(known.targets)), random.choice(list(known.stages)[:4])
    with grower.hub.db.read() as connection:
        recorded = records.every(connection, crop)
    match random.randrange(9):
        case 0:
            grower.record("stage", field=crop, date=when, stage=stage)
        case 1:
            grower.record("count", target, field=crop, date=when, value=random.choice([0, 0, 9]), stage=stage)
        case 2:
            grower.record("rain", field=crop, date=when, value=random.choice([0, 30, 60]))
        case 3 if recorded:
            grower.correct(random.choice(recorded), date=when)
        case 4 if recorded:
            grower.do(records.delete, random.choice(recorded).id)
        case _:
            kind, days = random.choice([None, "protectant", "systemic"]), random.choice([None, 3, 10])
            time = random.choice([None, datetime.time(random.randrange(24))])
            grower.record("spray", target, field=crop, date=when, spray_kind=kind, days=days, time=time)


def stored(hub):
    with hub.db.read() as connection:
        decided = connection.execute("SELECT * FROM decisions ORDER BY field, target, date").fetchall()
        return decided, connection.execute("SELECT field, levels, body FROM advice ORDER BY field").fetchall()


@pytest.mark.parametrize("seed", range(5))
def test_piecemeal_decisions_equal_a_rebuilds_and_are_never_low_without_data(farm, seed):
    random, grower, crop = Random(seed), Grower(farm), CROPS[seed % len(CROPS)]
    stamped = list(readings(random))
    lines, batches = farm.lines(stamped), []
    while lines:
        size = random.choice([1, 9, 20, 40])
        batches, lines = [*batches, lines[:size]], lines[size:]
    farm.send(batches.pop(0))
    grower.plant(crop, crop, last=random.choice([DAYS - 3, 100]))
    for _, batch in sorted(enumerate(batches), key=lambda each: each[0] + random.choice([0, 0, 0, 4])):
        farm.send(batch)
        farm.hub.run_pending_jobs()
        with contextlib.suppress(BadInput):
            enter_something(grower, random, crop)
    piecemeal = stored(farm.hub)
    assert len(piecemeal[0]) > DAYS

    with farm.hub.db.write() as connection:
        for table in ("readings", "hours", "risk", "advice", "decisions"):
            connection.execute(f"DELETE FROM {table}")
    farm.hub.rebuild()
    assert stored(farm.hub) == piecemeal

    # Only a stage makes a disease low on a day without a reading since the noon before.
    with farm.hub.db.write() as connection:
        for record in records.every(connection, crop):
            if record.stage:
                records.delete(connection, record.id)
    farm.hub.run_pending_jobs()
    measured = {(time - START + shift) // DAY for time, _ in stamped for shift in (0, DAY // 2)}
    known = grower.crops.get(crop)
    for target in (each for each in known.targets if known.kind_of(each) == "disease"):
        assert "low" not in [row["level"] for at, row in grower.decided(target, crop).items() if at not in measured]
