import pytest

from dewline_edge import bridge
from dewline_edge.event import Line
from dewline_edge.spool import PAGE_BYTES, Spool, SpoolReplaced, Stream, spool_path
from dewline_edge.state import read_states
from tests.support.bridges import Recorder
from tests.support.damage import zero_page

STREAM = Stream("first", "boot-1")
COUNT = 3000
PER_PAGE = 15  # lines, at most


def lines(first, last):
    return [Line(n, n * 10_000, n * 10_000, True, b"%060d" % n) for n in range(first, last + 1)]


@pytest.fixture
def path(tmp_path):
    with Spool(spool_path(tmp_path, "north")) as spool:
        spool.put(STREAM, lines(1, COUNT))
    return spool.path


def cut(path):
    path.write_bytes(path.read_bytes()[:-PAGE_BYTES])


def drained(path):
    hub = Recorder()
    bridge.drain(path.parents[1], "north", hub)
    return hub.lines()


@pytest.mark.parametrize("place", [0, 100, -1, "cut short"])
def test_one_bad_page_costs_only_its_own_lines(tmp_path, path, place):
    cut(path) if place == "cut short" else zero_page(path, "lines", place=place)
    content = path.read_bytes()
    sent = set(drained(path))
    assert sent < set(lines(1, COUNT))
    assert len(sent) >= COUNT - PER_PAGE
    assert path.with_name("north.db.damaged").exists()
    assert place == 100 or path.with_name("north.db.damaged").read_bytes() == content
    assert f"the {len(sent):,} lines that could be read" in read_states(tmp_path)[0].last_problem


def test_the_lines_beyond_a_bad_inner_page_are_all_found(path):
    zero_page(path, "lines", "internal", 1)
    numbers = [line.n for line in drained(path)]
    assert 0 < len(numbers) < COUNT
    assert numbers == list(range(COUNT - len(numbers) + 1, COUNT + 1))


def test_a_second_damaged_spool_is_kept_beside_the_first(path):
    contents = []
    for _ in range(2):
        cut(path)
        contents.append(path.read_bytes())
        Spool(path).close()
    assert [path.with_name(f"north.db.{end}").read_bytes() for end in ("damaged", "damaged-2")] == contents
    assert len(drained(path)) >= COUNT - 2 * PER_PAGE


def test_a_spool_with_no_header_is_kept_and_a_new_one_takes_over(path):
    path.write_bytes(content := b"\xff" * 100 + path.read_bytes()[100:])
    with Spool(path) as spool:
        spool.put(STREAM, lines(COUNT + 1, COUNT + 1))
    assert drained(path) == lines(COUNT + 1, COUNT + 1)
    assert path.with_name("north.db.damaged").read_bytes() == content


def test_what_was_sent_stays_sent_and_a_batch_under_way_marks_no_other_line(path):
    zero_page(path, "lines", place=-3)
    with Spool(path) as spool:
        spool.mark_sent(spool.oldest())
        under_way = spool.oldest()
        with pytest.raises(SpoolReplaced):
            spool.recent()
        spool.mark_sent(under_way)
        spool.put(STREAM, lines(COUNT + 1, COUNT + 1))
    sent = drained(path)
    assert (sent[:1000], sent[-1].n) == (lines(1001, 2000), COUNT + 1)


def test_lines_whose_stream_has_lost_its_name_are_still_sent(path):
    zero_page(path, "streams", place=0)
    assert drained(path) == lines(1, COUNT)
