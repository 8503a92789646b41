"""What must hold of every input, sound or not."""

import csv
import io
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from dewline.errors import BadInput
from dewline.formats import Decoding, decode_block, decode_live, learn, live_decoding
from dewline.formats.cells import safe_text, unsafe_text
from dewline.formats.detect.describe import describe
from dewline.formats.options import Options
from dewline.locales import render
from tests.support.logs import LOGS, decoding_of, lines_of

SAMPLES = [
    path.read_bytes() for path in sorted(LOGS.iterdir()) if "utf16" not in path.name and path.stat().st_size < 1500
]
SCRAPS = [
    *b'" , ; : = { } [ ] - . 0 9 165 1e99 nan \\ % \xff \xc2\xb0F UTC PM 2025-03-14 23:59 temp $DEW,'.split(),
    b"\n",
    b" ",
    b"\t",
    b"",
]


@st.composite
def mangled_logs(draw):
    """Random bytes seldom get past detection, so these begin as real logs."""
    log = draw(st.sampled_from(SAMPLES))
    scraps = st.sampled_from(SCRAPS) | st.binary(max_size=3) | st.sampled_from(SAMPLES).map(lambda other: other[-80:])
    for place, length, scrap in draw(st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 12), scraps), max_size=6)):
        at = place % (len(log) + 1)
        log = log[:at] + scrap + log[at + length :]
    return log


logs = mangled_logs() | st.binary(max_size=200) | st.lists(st.sampled_from(SCRAPS), max_size=40).map(b"".join)
columns = st.sampled_from([None, None, None, "light,soil,temperature,humidity", "time,temperature", "field1=humidity"])


def assert_sound(found, lines):
    assert 0 <= found.ignored <= len(lines) - len(found.rejected) - len(found.readings)
    for _, _, temperature, humidity, *others in found.readings:
        assert temperature is None or -60 <= temperature <= 70
        assert all(value is None or 0 <= value <= 100 for value in (humidity, *others[:2]))
        assert all(value is None or 0 <= value <= 1023 for value in others[2:])


@settings(max_examples=300)
@given(logs, columns, st.integers(1, 7))
def test_any_file_is_refused_or_decodes_to_the_same_in_blocks_of_any_size(log, columns, size):
    decoding = None
    with suppress(BadInput):
        decoding = decoding_of(log, columns=columns, start="2025-03-14T10:00", tz="America/New_York", units="c")
    if decoding is None:
        return
    assert Decoding.from_json(decoding.to_json()) == decoding
    assert "format." not in str(describe(decoding, Options(), render))
    lines = lines_of(log)
    whole = decode_block(decoding, lines, 1, None, final=True)
    assert_sound(whole, lines)

    readings, rejected, ignored, done, state = [], [], 0, 0, None
    for stop in range(size, len(lines) + size, size):
        part = decode_block(decoding, lines[done:stop], done + 1, state, final=stop >= len(lines))
        assert decode_block(decoding, lines[done : done + part.consumed], done + 1, state, final=True) == part
        readings, rejected, ignored = readings + part.readings, rejected + part.rejected, ignored + part.ignored
        done, state = done + part.consumed, part.state
    assert (readings, rejected, ignored, done) == (whole.readings, whole.rejected, whole.ignored, len(lines))


@settings(max_examples=200)
@given(logs, columns)
def test_any_bytes_from_a_port_decode(log, columns):
    lines = [(n, 1000 * n, line) for n, line in enumerate(lines_of(log), 1)]
    decoding = learn(live_decoding(columns), lines)
    assert Decoding.from_json(decoding.to_json()) == decoding
    assert_sound(decode_live(decoding, lines), lines)


@given(st.text("=+-@'\t\r \"a1,") | st.text())
def test_text_written_to_csv_cannot_be_a_formula_and_can_be_had_back(text):
    written = io.StringIO()
    csv.writer(written).writerow([safe_text(text)])
    ((cell,),) = csv.reader(io.StringIO(written.getvalue(), newline=""))
    assert not cell.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    assert unsafe_text(cell) == text
