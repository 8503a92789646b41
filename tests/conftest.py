import gc
import logging
import os
import socket
import subprocess

import pytest
from hypothesis import settings

from dewline import cli

pytest_plugins = ["tests.support.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_real_deployment(tmp_path_factory):
    """No test may find the data, the broker or the phone of whoever runs it, or call the real forecast service."""
    with pytest.MonkeyPatch.context() as patch, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        patch.setenv("https_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        for name in [name for name in os.environ if name.startswith("DEWLINE_")]:
            patch.delenv(name)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("home")))
        yield


def pytest_collection_modifyitems(items):
    """The quickest files go last, so that all workers end at about the same time."""
    items.sort(key=lambda item: not {"agronomy", "formats"}.isdisjoint(item.nodeid.split("/")))


def pytest_collection_finish():
    """As the command does. Otherwise each full collection would walk all the tests and their libraries."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _strict((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _strict((yield))


def _strict(report):
    """In CI everything that a test needs is installed, so a skip means that something is broken."""
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"Skipped, which CI does not allow: {report.longrepr}"
    return report


@pytest.fixture
def farm(tmp_path):
    from tests.support.farm import Farm  # not at the top: the firmware's tests need no hub

    with Farm(tmp_path / "farm") as farm:
        yield farm


@pytest.fixture
def dewline(tmp_path, capfd):
    """Run a command in this process, on the same data folder as `farm`."""

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as exit_:
            cli.main(["--data", str(tmp_path / "farm"), *map(str, arguments)])
        return subprocess.CompletedProcess(arguments, exit_.value.code, *capfd.readouterr())

    return run


@pytest.fixture(autouse=True)
def _usual_log_levels():
    """A command that runs in this process sets these, and later tests count log lines."""
    yield
    for package in ("dewline", "dewline_edge"):
        logging.getLogger(package).setLevel(logging.NOTSET)
