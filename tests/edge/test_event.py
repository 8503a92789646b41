import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dewline_edge.event import (
    MAX_EVENT_BYTES,
    MAX_LINES,
    MAX_TIME,
    BadEvent,
    Line,
    RawEvent,
    check_station_id,
    decode,
    encode,
    station_id_from,
)

seeded = settings(derandomize=True, deadline=None, database=None)
LINE = {"n": 1, "time": 1741996770.123, "mono": 60, "synced": True, "data": "t=23\u00b0\r"}
MESSAGE = {"v": 1, "station": "north", "stream": "a1", "boot_id": "b2", "lines": [LINE]}


def message(**changes):
    return json.dumps(MESSAGE | changes).encode()


def with_line(**changes):
    return message(lines=[LINE | changes])


def test_the_wire_has_seconds_and_a_character_for_each_byte():
    event = RawEvent("north", "a1", "b2", [Line(1, 1741996770123, 60000, True, b"t=23\xb0\r")])
    assert decode(message()) == event
    assert json.loads(encode(event)) == MESSAGE


@seeded
@given(st.integers(0, MAX_TIME), st.integers(0, MAX_TIME), st.booleans(), st.binary(max_size=1024))
def test_a_line_survives_the_trip_exactly(time, mono, synced, data):
    event = RawEvent("s", "a", "b", [Line(7, time, mono, synced, data.replace(b"\n", b""))], {"problem": None, "n": 3})
    assert decode(encode(event)) == event


def test_keys_from_a_newer_bridge_are_ignored():
    assert decode(message(extra=1, lines=[LINE | {"rssi": -70}])) == decode(message())


BAD = {
    "not JSON": [b"", b"\xff\xfe", b"{", b"[" * 100_000, b"9" * 5000],
    "not a JSON object": [b"[]", b"null", message(lines=[1])],
    "the limit is": [b" " * (MAX_EVENT_BYTES + 1), message(lines=[0] * (MAX_LINES + 1)), with_line(data="x" * 1025)],
    '"v"': [message(v=2), message(v=True), message(v="1"), b"{}"],
    '"station"': [message(station=each) for each in ("", "North", "../x", "a\n", "a" * 65, 7, "\ud800")],
    '"stream"': [message(stream=each) for each in ("", "a\0", None, ["a"])],
    '"boot_id"': [message(boot_id="é")],
    '"lines"': [message(lines={}), message(lines=None)],
    '"n"': [*(with_line(n=each) for each in (0, -1, 1.0, True, "1", 2**63)), message(lines=[LINE, LINE])],
    '"time"': [with_line(time=each) for each in (-1, float("nan"), float("inf"), 10**400, 1.7e12, "1", True)],
    '"mono"': [with_line(mono=None)],
    '"synced"': [with_line(synced=1)],
    '"data"': [with_line(data=each) for each in (None, 5, "a\nb", "\u0100", "\ud800")],
    '"report"': [
        message(report=each)
        for each in ([], {"a": {}}, {"a": float("nan")}, {"a": 2**64}, {"a": "\x1b[2J"}, {"a": "\ud800"}, {"": 1})
    ],
}


@pytest.mark.parametrize("cause", BAD)
def test_a_wrong_message_is_refused_with_a_short_cause_that_can_be_stored(cause):
    for body in BAD[cause]:
        with pytest.raises(BadEvent, match=cause) as refusal:
            decode(body)
        assert len(str(refusal.value).encode()) < 300
        assert str(refusal.value).isprintable()


@seeded
@given(
    st.sampled_from([*MESSAGE, *LINE, "report"]),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
        max_leaves=4,
    ),
)
def test_whatever_is_accepted_comes_back_from_sqlite_unchanged(key, value):
    try:
        event = decode(with_line(**{key: value}) if key in LINE else message(**{key: value}))
    except BadEvent:
        return
    values = [event.station, event.stream, event.boot_id, *(event.report or {}).values()]
    values += [each for line in event.lines for each in line]
    with closing(sqlite3.connect(":memory:")) as db:
        assert [db.execute("SELECT ?", (each,)).fetchone()[0] for each in values] == values


@pytest.mark.parametrize(
    ("name", "station"),
    [
        *[("Talhão 3", "talhao-3"), ("pi.local", "pi-local"), ("Estufa - Norte", "estufa-norte"), ("Pi--2", "pi--2")],
        *[("log_2024", "log_2024"), ("-a--b-", "-a--b-"), ("田", "station"), ("", "station")],
    ],
)
def test_a_name_becomes_a_station_id(name, station):
    assert station_id_from(name) == station


@seeded
@given(st.text())
def test_every_id_made_from_a_name_is_valid(name):
    assert check_station_id(station_id_from(name)) == station_id_from(name)


def test_a_bad_station_id_gets_a_suggestion():
    with pytest.raises(ValueError, match="such as 'north-field'"):
        check_station_id("North Field")
