import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dewline_edge import bridge as intakes
from dewline_edge import spool as spools
from dewline_edge.bridge import Intake, iso
from dewline_edge.event import MAX_LINE_BYTES, Line, RawEvent, decode, encode
from dewline_edge.spool import KEEP_HOURS, Loss, Spool, SpoolError, Stream, spool_path
from dewline_edge.state import Problems, read_states

STREAM = Stream("first", "boot-1")


def lines(first, last, data=b"x" * 60):
    return [Line(n, n * 10_000, n * 10_000, True, data) for n in range(first, last + 1)]


def send_all(spool):
    sent = []
    while batch := spool.oldest():
        sent += [line.n for line in batch.lines]
        spool.mark_sent(batch)
    return sent


def cap_disk(spool, spare_pages):
    (pages,) = spool._db.execute("PRAGMA page_count").fetchone()
    spool._db.execute(f"PRAGMA max_page_count = {pages + spare_pages}")


@pytest.fixture
def path(tmp_path):
    return spool_path(tmp_path, "north")


@pytest.fixture
def spool(path):
    with Spool(path) as opened:
        yield opened


def test_lines_and_what_was_sent_outlast_a_restart(path):
    with Spool(path) as spool:
        spool.put(STREAM, lines(1, 2))
        send_all(spool)
        spool.put(STREAM, lines(3, 4, b"\x00\xff\r"))
    with Spool(path) as spool:
        spool.put(Stream("second", "boot-2"), lines(1, 1))
        assert spool.oldest()[1:] == (STREAM, lines(3, 4, b"\x00\xff\r"))
        assert send_all(spool) == [3, 4, 1]


def test_the_newest_lines_are_those_of_this_boot_since_the_time_given(spool):
    spool.put(STREAM, lines(1, 9))
    assert spool.newest("boot-1", since=80_000).lines == lines(8, 9)
    assert spool.newest("boot-1", since=90_001) is None
    assert spool.newest("boot-2", since=0) is None
    spool.mark_sent(spool.newest("boot-1", since=80_000))
    assert spool.newest("boot-1", since=0) is None


def test_a_batch_of_the_worst_lines_is_still_a_valid_event(spool):
    spool.put(STREAM, lines(1, 1000, b"\0" * MAX_LINE_BYTES))
    event = RawEvent("north", *STREAM, spool.oldest().lines)
    assert decode(encode(event)) == event


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(st.sampled_from(["put", "put", "oldest", "newest", "restart", "resend"]), max_size=30))
def test_every_line_is_sent_or_waiting_or_counted_as_dropped(tmp_path_factory, steps):
    path, count, dropped, waiting = tmp_path_factory.mktemp("spool") / "s.db", 0, 0, set()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spools, "BATCH_LINES", 2)
        spool = Spool(path, limit=16_000)
        for step in steps:
            if step == "put":
                spool.put(STREAM, lines(count + 1, count + 3, b"x" * 800))
                count += 3
                waiting |= {count - 2, count - 1, count}
            elif step == "restart":
                spool.close()
                spool = Spool(path, limit=16_000)
            elif step == "resend":
                waiting = set(range(count - spool.mark_all_unsent() + 1, count + 1))
            elif batch := spool.oldest() if step == "oldest" else spool.newest("boot-1", 0):
                spool.mark_sent(batch)
                for line in batch.lines:
                    waiting.remove(line.n)
            kept = spool.tally().kept
            assert min(count, 6) <= kept <= 16
            gone = {n for n in waiting if n <= count - kept}
            waiting, dropped = waiting - gone, dropped + len(gone)
            assert spool.tally() == (kept, len(waiting), dropped)
        with spool:
            assert send_all(spool) == sorted(waiting)


def test_lines_are_kept_for_14_days_after_they_were_sent_however_old_they_are(spool):
    spool.put(STREAM, lines(1, 5))
    for _ in range(KEEP_HOURS + 10):
        spool.count_hour()
    assert send_all(spool) == [1, 2, 3, 4, 5]
    spool.put(STREAM, lines(6, 7))
    for _ in range(KEEP_HOURS):
        spool.count_hour()
    assert spool.tally().kept == 7
    spool.count_hour()
    assert spool.tally() == (2, 2, 0)


def test_a_line_after_everything_has_expired_is_not_taken_for_sent(path):
    with Spool(path) as spool:
        spool.put(STREAM, lines(1, 5))
        send_all(spool)
        for _ in range(KEEP_HOURS + 1):
            spool.count_hour()
        assert spool.tally().kept == 0
    with Spool(path) as spool:
        spool.put(STREAM, lines(6, 6))
        assert send_all(spool) == [6]


def test_at_the_limit_sent_lines_go_first_and_the_user_is_told_of_the_others(tmp_path, path, caplog):
    with Spool(path, limit=100_000) as spool:
        intake = Intake(spool, STREAM, Problems())
        intake.add(lines(1, 1000))
        send_all(spool)
        intake.add(lines(1001, 2000))
        assert spool.tally().kept < 2000
        assert not caplog.messages
        intake.add(lines(2001, 2500))
        left = send_all(spool)
    last = left[0] - 1
    assert left == list(range(last + 1, 2501))
    assert 1000 < len(left) < 100_000 // 60
    assert f"Dropped {last - 1000} unsent lines from 1970-01-01T02:46:50.000Z to {iso(last * 10_000)}" in caplog.text
    (state,) = read_states(tmp_path)
    assert (state.dropped, state.dropped_from, state.dropped_to) == Loss(last - 1000, 10_010_000, last * 10_000)


def test_on_a_full_disk_sent_lines_make_way_for_new_ones(spool):
    problems = Problems()
    intake = Intake(spool, STREAM, problems)
    intake.check_disk()
    assert spool.path.with_suffix(".reserve").exists()
    intake.add(lines(1, 2000))
    send_all(spool)
    cap_disk(spool, 0)
    intake.add(lines(2001, 2500))
    assert not spool.path.with_suffix(".reserve").exists()
    assert send_all(spool) == list(range(2001, 2501))
    assert problems.summary() is None


def test_on_a_full_disk_lines_wait_in_memory_and_are_not_sent_until_they_are_committed(spool):
    problems = Problems()
    intake = Intake(spool, STREAM, problems)
    intake.add(lines(1, 5))
    cap_disk(spool, 0)
    intake.add(lines(6, 200))
    assert "is full. New lines wait in memory." in problems.summary()
    assert send_all(spool) == [1, 2, 3, 4, 5]
    intake.check_disk()
    intake.add([])
    assert send_all(spool) == list(range(6, 201))
    assert problems.summary() is None


def test_what_memory_cannot_hold_is_counted_once_the_disk_has_room(spool, monkeypatch, caplog):
    monkeypatch.setattr(intakes, "HELD_LINES", 100)
    problems = Problems()
    intake = Intake(spool, STREAM, problems)
    cap_disk(spool, 0)
    intake.add(lines(1, 120))
    intake.add(lines(121, 130))
    assert "are being dropped" in problems.summary()
    cap_disk(spool, 1000)
    intake.add([])
    assert send_all(spool) == list(range(31, 131))
    assert spool.tally().dropped == 30
    assert "Dropped 30 unsent lines from 1970-01-01T00:00:10.000Z to 1970-01-01T00:05:00.000Z" in caplog.text


def test_lines_still_in_memory_at_a_stop_are_counted(spool):
    intake = Intake(spool, STREAM, Problems())
    cap_disk(spool, 0)
    intake.add(lines(1, 50))
    intake.close()
    assert spool.tally().dropped == 50


def test_a_disk_that_is_nearly_full_is_reported_early(spool, monkeypatch):
    problems = Problems()
    intake = Intake(spool, STREAM, problems)
    monkeypatch.setattr(intakes, "LOW_DISK_BYTES", 2**70)
    intake.check_disk()
    assert "MiB free" in problems.summary()
    monkeypatch.setattr(intakes, "LOW_DISK_BYTES", 1)
    intake.check_disk()
    assert problems.summary() is None


def test_a_spool_from_a_newer_version_is_refused_untouched(tmp_path, path):
    Spool(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(SpoolError, match="newer Dewline"):
        Spool(path)
    assert "newer Dewline" in read_states(tmp_path)[0].problem
    assert path.read_bytes() == before


def test_a_folder_with_no_spool_has_no_bridges(tmp_path):
    assert read_states(tmp_path) == []
