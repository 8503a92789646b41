import json
import re
import shutil
from pathlib import Path

import pytest

from dewline import times
from dewline.errors import BadInput
from dewline.formats.options import Options
from dewline.observations import derive
from dewline.observations.replay.rereading import reread
from dewline.times import DAY, MINUTE
from tests.support.farm import START
from tests.support.weather import foggy, table

WIND = "time,temperature,humidity,wind"


@pytest.fixture
def imported(farm, dewline, tmp_path):
    """Import 1: two blocks, times with no offset, and a column that is not read. The file itself is gone."""
    moments = range(START, START + 4 * DAY, MINUTE)
    path = table(tmp_path / "north.csv", moments, lambda time: (*foggy(time), 2.5), "temperature,humidity,x")
    path.write_text(path.read_text().replace("+00:00", ""))
    assert dewline("replay", path).returncode == 0
    path.unlink()
    farm.time = START + 5 * DAY


def again(farm, force=False, **options):
    return reread(farm.hub.db, 1, Options(**options), farm.hub.on_first_reading, force=force)


def test_a_new_option_gains_a_channel_and_is_remembered(farm, imported):
    raw, humidity = farm.export("raw"), farm.column("readings", "humidity")
    result = again(farm, columns=WIND)
    assert (result.gained, result.changed, result.losses) == ({"wind": 5760}, {}, [])
    first = farm.derived()
    assert set(farm.column("hourly", "wind")) == {2.5}
    assert (farm.export("raw"), farm.column("readings", "humidity")) == (raw, humidity)
    assert again(farm).gained == {}
    assert farm.derived() == first == farm.rebuilt()


def test_a_corrected_zone_names_the_command_that_moves_the_readings(farm, imported, dewline):
    first = farm.export("readings")[0]["time"]
    said = dewline("station", "set", "north", "--tz", "America/Sao_Paulo").stdout
    command = re.search(r"`dewline\s(.*)`", said, re.DOTALL)[1].split()
    assert dewline(*command).returncode == 0
    assert times.parse(farm.export("readings")[0]["time"]) == times.parse(first) + 3 * times.HOUR


def test_changed_values_are_counted(farm, imported):
    assert again(farm, units="f").changed == {"temperature": 5760}
    assert max(farm.column("readings", "temperature")) < 0


def test_readings_move_or_go_only_by_force(farm, imported):
    before = farm.derived()
    with pytest.raises(BadInput, match="moved to another time: 5,760"):
        again(farm, tz="Etc/GMT+3")
    with pytest.raises(BadInput, match="Humidity: 5,760 values lost"):
        again(farm, columns="time,temperature,-,-")
    assert farm.derived() == before
    assert again(farm, force=True, tz="Etc/GMT+3").moved_readings == 5760
    moments = [row["time"] for row in farm.export("readings")]
    assert (len(moments), moments[0][:16]) == (5760, "2025-03-01T03:00")
    assert farm.derived() == farm.rebuilt()


def test_an_interrupted_reread_loses_nothing_and_the_next_change_finishes_it(farm, imported, monkeypatch):
    def interrupt(*arguments):
        derive.step(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(derive, "finish", interrupt)
        with pytest.raises(KeyboardInterrupt):
            again(farm, columns=WIND)
    wind = farm.column("readings", "wind")
    assert (len(wind), set(wind)) == (5760, {2.5, None})
    farm.hub.run_pending_jobs()
    assert set(farm.column("readings", "wind")) == {2.5}


def test_a_reading_on_several_lines_may_gain_an_earlier_line(farm, dewline, tmp_path):
    lines = ("Breeze: 3", "Temperature: 21 C", "Humidity: 80 %")
    log = "".join(f"[2025-03-01 10:{n:02}:0{i}] {line}\n" for n in range(20) for i, line in enumerate(lines))
    (tmp_path / "north.log").write_text(log)
    assert dewline("replay", tmp_path / "north.log").returncode == 0
    result = again(farm, columns="Breeze=wind")
    assert (result.readings, result.gained, result.losses) == (20, {"wind": 20}, [])


def test_options_are_for_one_import(dewline, imported):
    assert dewline("imports", "reread", "--units", "f").returncode == 2
    assert (
        dewline("imports", "reread").stdout
        == "Read import 1 (north.csv) again. It has nothing new. Still not read: x.\n"
    )


def test_the_first_releases_imports_keep_their_readings(dewline, tmp_path):
    def readings():
        return [line.split(",")[:9] for line in dewline("export", "readings").stdout.splitlines()]

    shutil.copytree(Path(__file__).parents[2] / "released" / "format-1" / "data", tmp_path / "farm")
    before, raw = readings(), dewline("export", "raw").stdout
    done = dewline("imports", "reread", "--json")
    assert (done.returncode, len(json.loads(done.stdout)["imports"])) == (0, 4)
    assert (readings(), dewline("export", "raw").stdout) == (before, raw)
