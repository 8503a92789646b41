import gzip
import json
import os
import sqlite3
from contextlib import closing
from itertools import chain

import pytest

from dewline.errors import BadInput
from dewline.observations.replay.files import read_lines


@pytest.fixture
def lines(tmp_path):
    def read(content, **limits):
        (tmp_path / "log").write_bytes(content)
        return list(chain.from_iterable(read_lines(tmp_path / "log", "log", **limits)))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_wide_and_packed_text_gives_the_same_lines(lines, encoding, pack):
    assert lines(pack("Temp: 18 °C\r\nHum: 88".encode(encoding))) == ["Temp: 18 °C".encode(), b"Hum: 88"]


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r", b"\r\r\n"])
def test_no_line_ending_is_split_between_two_reads(lines, ending):
    assert lines((b"abcd" + ending) * 400_000) == [b"abcd"] * 400_000


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (gzip.compress(b"T=18\n" + b"x" * 2**24), "Line 2 of log is longer than 1 MiB"),
        (gzip.compress(b"T=18\n" * 2**20), "more than 4 MiB"),
        (gzip.compress(b"T=18\n" * 1000)[:-10], "cut short"),
        (b"PK\x03\x04rest", "save the sheet as CSV"),
        (b"SQLite format 3\0" + b"x" * 200, "Cannot read the database"),
    ],
    ids=["endless line", "too large", "cut gzip", "xlsx", "damaged database"],
)
def test_what_cannot_be_read_is_named(lines, content, complaint):
    with pytest.raises(BadInput, match=complaint):
        lines(content, most_bytes=2**22)


def test_a_pipe_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(BadInput, match="is not a file"):
        next(read_lines(tmp_path / "pipe", "pipe"))


def test_the_prototypes_database_is_read_and_left_as_it_was(tmp_path):
    path = tmp_path / "dados #1.db"
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE TABLE leituras (id, temperatura, umidade_ar, umidade_solo, luminosidade, timestamp)")
        db.execute("INSERT INTO leituras VALUES (1, 26.5, 37, 8, 28, 1762905613)")
    ((line,),) = read_lines(path, "db")
    assert list(json.loads(line).values()) == [1762905613, 26.5, 37, 8, 28]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("damage", [b"", b"\xff", b"\xfe\x81\x00\x9d", b"\0" * 300])
def test_narrow_text_keeps_its_bytes_damaged_or_not(lines, encoding, damage):
    line = "Température: 18.0 °C Humidité: 88 %".encode(encoding)
    assert lines(b"\n".join([damage + line] + [line] * 50)) == [damage + line] + [line] * 50


def test_utf_16_that_is_cut_in_a_character_is_read(lines):
    assert lines("Temp: 18\nHum: 88".encode("utf-16")[:-1]) == [b"Temp: 18", "Hum: 8\ufffd".encode()]
