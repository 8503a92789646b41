from itertools import pairwise

from dewline import times
from dewline.demo.simulation import Season
from dewline.times import DAY, HOUR, MINUTE

ZONE = "America/Sao_Paulo"
END = times.parse("2026-01-20T15:07", ZONE)


def test_a_seed_gives_one_season():
    first, again, other = (list(Season(END, ZONE, seed).lines(HOUR)) for seed in (1, 1, 2))
    assert first == again
    assert first != other


def test_it_runs_for_eight_weeks_up_to_its_end_with_one_gap_and_one_sensor_fault():
    lines = list(Season(END, ZONE).lines(10 * MINUTE))
    assert END - 10 * MINUTE <= lines[-1][0] < END
    assert (END - lines[0][0]) // DAY == 56

    ((before, after),) = [(a, b) for a, b in pairwise(lines) if b[0] - a[0] > 10 * MINUTE]
    assert after[0] - before[0] > DAY
    assert b"boot=2,seq=0," in after[1]

    failed = [time for time, line in lines if b"err=dht_timeout" in line]
    assert 9 * HOUR < failed[-1] - failed[0] < 10 * HOUR


def test_the_weather_has_no_jumps_or_impossible_values_before_or_after_the_end():
    season = Season(END, ZONE)
    samples = [season.sample(time) for time in range(END - 16 * DAY, END + 60 * DAY, 10 * MINUTE)]
    for earlier, later in pairwise(samples):
        assert abs(later.temperature - earlier.temperature) < 1.2
        assert abs(later.humidity - earlier.humidity) <= 5
        assert 30 < later.humidity < 96
        assert 0 <= later.tips - earlier.tips < 10
        assert 0 < later.soil < 1023
        assert 0 < later.light < 1023
