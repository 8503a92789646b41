"""The walk through one job in docs/reference/python.md, done as the page says."""

import re
import shlex

import pytest

import dewline
from dewline import cli
from dewline.times import DAY, HOUR
from tests.support.examples import DOCS, examples, promised_output
from tests.support.farm import Farm, fair

PAGE = (DOCS / "python.md").read_text(encoding="utf-8")


def test_a_job_is_written_fails_is_mended_and_is_backfilled(tmp_path, monkeypatch, capsys):
    with Farm(tmp_path) as farm:
        farm.measure(fair, 45 * DAY, step=HOUR)
    monkeypatch.setenv("DEWLINE_DATA", str(tmp_path))
    monkeypatch.setenv("DEWLINE_TZ", "UTC")
    _, job, reading = examples("python.md")
    (tmp_path / "frost.py").write_text(job, encoding="utf-8")
    (tmp_path / "dewline.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])

    consoles = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL))
    steps = re.findall(r"^\$ dewline (.*)\n((?:[^$].*\n)*)", consoles, re.MULTILINE)
    assert len(steps) == consoles.count("$ ") > 5
    event = None
    for command, promised in steps:
        with pytest.raises(SystemExit) as ended:
            cli.main(shlex.split(command.replace("812", str(event))))
        out, err = capsys.readouterr()
        printed = err + out
        assert bool(ended.value.code) == ("dewline: " in promised), printed
        for line in promised.splitlines():
            # Ids and the widths of columns are the page's own, and "..." stands for anything.
            parts = (" ".join(part.split()) for part in line.replace("812", str(event or "...")).split("..."))
            assert re.search(".*".join(map(re.escape, parts)), " ".join(printed.split())), (line, printed)
        event = event or re.search(r"Event (\d+)", printed)[1]

    exec(reading, {})
    assert capsys.readouterr().out == promised_output(reading)
    assert len(dewline.read_table("user_lows")) == 45
