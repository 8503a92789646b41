"""The `dewline` command as a process of its own, and its API."""

import csv
import io
import json
import os
import sqlite3
import subprocess
import sys
import urllib.request
from contextlib import closing, redirect_stdout

import pytest

from dewline import cli
from tests.support.servers import Process
from tests.support.waiting import until

DEWLINE = [sys.executable, "-m", "dewline"]


def environment(**variables):
    """This process's, without any setting of its own."""
    return {name: value for name, value in os.environ.items() if not name.startswith("DEWLINE_")} | variables


def call(data, *arguments, **variables):
    command = [*DEWLINE, "--data", *map(str, (data, *arguments))]
    return subprocess.run(command, env=environment(**variables), input="", capture_output=True, text=True)


def exported(data, what):
    """In this process, as starting another takes far longer than most exports."""
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output, pytest.raises(SystemExit, match=r"^0$"):
        cli.main(["--data", str(data), "export", what])
    output.seek(0)
    return list(csv.DictReader(output))


def count(data, table):
    """How many rows a running hub has in a table. Far cheaper to poll than an export."""
    with closing(sqlite3.connect(data / "dewline.db")) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def start(data, *arguments, **variables):
    """Use as a context manager. Its output goes beside the data folder."""
    return Process([*DEWLINE, "--data", data, *arguments], f"{data}-{arguments[0]}.log", environment(**variables))


def get(port, path, token=None):
    """The reply, or None while the server is not up or answers with an error."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(urllib.request.Request(f"http://127.0.0.1:{port}/api/v1{path}", headers=headers)) as reply:
            return json.load(reply)
    except OSError as error:
        getattr(error, "close", lambda: None)()
        return None


def wait_for(condition, what, *processes):
    """Like `until`, but a process that has ended fails the test at once, with what it printed."""

    def check():
        for process in processes:
            assert process.running, process.output()
        return condition()

    return until(check, what, 120, 0.1)
