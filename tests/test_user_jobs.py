import pytest

from dewline import user_jobs
from dewline.locales import render
from tests.support.engines import Probe, a, b

HEAD = "from dewline.assets import Asset, job\n"
GOOD = HEAD + "@job()\ndef good(run): pass\n"
BUILT_IN = [Probe("hourly", schedule=a, outlets=[b]).job]


@pytest.fixture
def load(tmp_path):
    def write_and_load(files, sources=None):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return user_jobs.load(sources or list(files), tmp_path, BUILT_IN)

    return write_and_load


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def broken(:", "SyntaxError"),
        ("\nimport no_such_module", "No module named 'no_such_module' (bad.py, line 2)"),
        ("raise SystemExit(1)", "SystemExit"),
        ("while True: pass", "timed out"),
        ("x = 1", "defines no job"),
        (HEAD + "@job\ndef bare(run): pass", "(bad.py, line 2)"),
        (HEAD + "Asset('a b')", "Bad asset URI 'a b'"),
        (HEAD + "@job(cron='daily')\ndef mine(run): pass", "Job 'mine': bad cron line 'daily'"),
        (HEAD + "@job()\ndef hourly(run): pass\n@job()\ndef other(run): pass", "Two jobs are named 'hourly'"),
        (HEAD + f"@job(schedule={b!r}, outlets=[{a!r}])\ndef back(run): pass", "hourly -> back -> hourly"),
    ],
)
def test_a_broken_file_is_reported_and_left_out_whole(load, monkeypatch, text, cause):
    if "while" in text:
        monkeypatch.setattr(user_jobs, "IMPORT_SECONDS", 1)
    jobs, (problem,) = load({"bad.py": text, "good.py": GOOD})
    assert [each.name for each in jobs] == ["good"]
    assert render(problem).startswith("bad.py: ")
    assert cause in render(problem)


def test_a_missing_file_or_module_is_reported(load, tmp_path):
    _, problems = load({}, ["gone.py", "gone.module"])
    assert [render(each["values"]["reason"]) for each in problems] == [
        f"There is no Python file or package at {tmp_path / 'gone.py'}.",
        "ModuleNotFoundError: No module named 'gone'",
    ]


def test_jobs_come_from_files_packages_and_installed_modules(load, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "site")
    files = {
        "json.py": HEAD + 'import json\nmade = [job(name=n, timeout=5)(print) for n in json.loads(\'["x", "y"]\')]',
        "package/__init__.py": "from .inner import good\nalias = good",
        "package/inner.py": GOOD,
        "site/installed_jobs.py": GOOD.replace("good", "installed"),
    }
    (tmp_path / "site").mkdir()
    jobs, problems = load(files, ["json.py", "package", "installed_jobs", "json.py"])
    assert ({each.name: each.timeout for each in jobs}, problems) == (
        {"x": 5, "y": 5, "good": 600, "installed": 600},
        [],
    )
