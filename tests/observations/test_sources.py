import pytest

from dewline import times
from dewline.errors import BadInput
from dewline.fields import advice
from dewline.observations import exclusions
from dewline.times import DAY, HOUR, MINUTE, SECOND
from tests.support.farm import START
from tests.support.weather import foggy, frame, stream, table


def every(step, start, stop):
    return range(START + start, START + stop, step)


def dry(time):
    return foggy(time, top=75)


@pytest.fixture
def replay(dewline, tmp_path):
    def run(name, moments, values, **header):
        done = dewline("replay", table(tmp_path / f"{name}.csv", moments, values, **header), "--station", "north")
        assert done.returncode == 0, done.stderr

    return run


def test_a_burst_of_fast_readings_does_not_count_as_its_hour(farm):
    bursts = [time for time in every(10 * SECOND, 3 * HOUR, 7 * HOUR) if time % HOUR < 30 * SECOND]
    stream(farm, [*every(10 * MINUTE, 0, 3 * HOUR), *bursts], lambda time: frame(*foggy(time)))
    assert farm.column("hourly", "coverage")[:3] == [1, 1, 1]
    assert max(farm.column("hourly", "coverage")[3:]) < 0.2


def test_a_sensor_that_sleeps_between_bursts_covers_its_hours(farm):
    bursts = [time for time in every(SECOND, 0, 3 * HOUR + 1) if time % (10 * MINUTE) < 3 * SECOND]
    stream(farm, bursts, lambda time: frame(*foggy(time)))
    assert farm.column("hourly", "coverage")[:3] == [1, 1, 1]


@pytest.mark.parametrize(("first", "then"), [(MINUTE, 15 * MINUTE), (15 * MINUTE, MINUTE), (MINUTE, HOUR)])
def test_a_file_whose_interval_changes_keeps_every_hour(farm, replay, first, then):
    replay("log", [*every(first, 0, DAY), *every(then, DAY, 2 * DAY)], foggy)
    assert len(farm.column("hourly", "coverage")) == 48
    assert min(farm.column("hourly", "coverage")) > 0.95


def test_streams_that_follow_each_other_add_up_by_the_time_that_each_covers(farm):
    stream(farm, every(10 * SECOND, 0, 20 * MINUTE), lambda _: frame(20, 80))
    stream(farm, every(10 * MINUTE, 20 * MINUTE, HOUR), lambda _: frame(23, 92), "second")
    (hour,) = farm.export("hourly")
    assert (hour["coverage"], hour["temperature"], hour["wet"]) == ("1", "22", "1")


@pytest.mark.parametrize("step", [30 * SECOND, HOUR])
@pytest.mark.parametrize("file_first", [False, True])
def test_a_live_stream_outranks_a_file_which_fills_its_outage(farm, replay, step, file_first):
    live = [*every(5 * MINUTE, 0, 3 * HOUR), *every(5 * MINUTE, 5 * HOUR, 6 * HOUR)]
    steps = [
        lambda: stream(farm, live, lambda _: frame(18, 96)),
        lambda: replay("near", every(step, 7 * SECOND, 6 * HOUR - 5 * MINUTE), lambda _: (25, 50)),
    ]
    for each in reversed(steps) if file_first else steps:
        each()
    assert farm.column("hourly", "humidity") == [96, 96, 96, 50, 50, 96]


def test_an_earlier_file_outranks_a_later_one_channel_by_channel(farm, replay):
    replay("own", every(10 * MINUTE, 0, 2 * HOUR), lambda _: (18, 96))
    near = every(10 * MINUTE, MINUTE, 2 * HOUR - 10 * MINUTE)
    replay("near", near, lambda _: (25, 50, 3), header="temperature,humidity,wind (m/s)")
    assert [(row["humidity"], row["wind"]) for row in farm.export("hourly")] == [("96", "3")] * 2


def test_the_same_lines_live_and_from_a_log_count_once(farm, dewline, tmp_path):
    def line(time):
        return frame(20, 60, tips=(time - START) // MINUTE)

    moments = every(MINUTE, 0, 20 * MINUTE)
    stream(farm, moments, line)
    alone = farm.export("hourly")
    log = tmp_path / "log.txt"
    log.write_bytes(b"".join(b"[%s] %s\n" % (times.iso(time + 300).encode(), line(time)) for time in moments))
    assert dewline("replay", log, "--station", "north").returncode == 0
    assert farm.export("hourly") == alone


@pytest.mark.parametrize(("other", "level", "warned"), [(dry, "unknown", True), (foggy, "high", False)])
def test_two_bridges_with_one_id_that_disagree_are_never_low(farm, other, level, warned):
    stream(farm, every(10 * MINUTE, 0, 9 * DAY), lambda time: frame(*other(time)))
    stream(farm, every(10 * MINUTE, MINUTE, 9 * DAY), lambda time: frame(*foggy(time)), "second")
    with farm.hub.db.read() as connection:
        levels = {each.about.id: each.level for each in advice.get(connection, "north", farm.time).models}
    assert (levels["soybean_rust"], "sources_disagree" in farm.notices()) == (level, warned)


@pytest.mark.parametrize("file_first", [False, True])
@pytest.mark.parametrize("is_live", [False, True])
def test_a_neighbours_file_fills_a_channel_that_is_struck_out_until_that_is_undone(farm, replay, is_live, file_first):
    own = every(10 * MINUTE, 0, 4 * HOUR)
    if is_live:
        stream(farm, own, lambda _: frame(18, 30))
    else:
        replay("own", own, lambda _: (18, 30))

    def strike():
        with farm.hub.db.write() as connection:
            exclusions.add(connection, "north", "humidity", START + HOUR, START + 3 * HOUR)
        farm.hub.run_pending_jobs()

    steps = [strike, lambda: replay("near", every(HOUR, MINUTE, 4 * HOUR), lambda _: (25, 95))]
    for each in reversed(steps) if file_first else steps:
        each()
    assert farm.column("hourly", "humidity") == [30, 95, 95, 30]
    assert farm.column("hourly", "temperature") == [18] * 4

    with farm.hub.db.write() as connection:
        exclusions.delete(connection, "north", 1)
    farm.hub.run_pending_jobs()
    assert farm.column("hourly", "humidity") == [30] * 4


@pytest.mark.parametrize(("channel", "day", "cause"), [("humdity", 0, "mean 'humidity'"), ("rain", 9, "no readings")])
def test_an_exclusion_that_could_strike_nothing_is_refused(farm, channel, day, cause):
    stream(farm, every(HOUR, 0, DAY), lambda time: frame(*foggy(time)))
    with farm.hub.db.write() as connection, pytest.raises(BadInput, match=cause):
        exclusions.add(connection, "north", channel, START + day * DAY, START + (day + 1) * DAY)
