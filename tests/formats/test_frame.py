from binascii import crc_hqx

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dewline.channels import LATER_VALUES
from dewline.formats import Decoding, decode_block, decode_live, frame, learn, live_decoding
from tests.support.logs import read

EXAMPLE = b"$DEW,v=1,boot=3,seq=0,t=18.0,rh=88,soil=540,light=320*7FC8"
LATER = (None,) * len(LATER_VALUES)

samples = st.tuples(
    st.integers(-400, 600).map(lambda tenths: tenths / 10),
    st.integers(1, 100),
    st.integers(0, 1023),
    st.integers(0, 1023),
)


def test_a_frame_is_written_and_read_with_its_checksum():
    assert frame.encode(3, 0, 18, 88, 540, 320) == EXAMPLE
    assert frame.parse(b"\xff\x00junk" + EXAMPLE + b"\r") == (3, 0, (18, 88, None, None, 540, 320, *LATER))


def test_an_empty_value_is_missing():
    line = frame.encode(3, 1, None, None, 540, 320, error="dht_timeout")
    assert frame.parse(line) == (3, 1, (None, None, None, None, 540, 320, *LATER))


def test_a_whole_frame_is_read_after_one_that_was_cut():
    assert frame.parse(EXAMPLE[:30] + EXAMPLE).values[:2] == (18, 88)


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ((-999, -999, 1, 2), (None, None, 1, 2)),
        ((255, 255, 1, 2), (None, None, 1, 2)),
        ((0, 0, 1, 2), (None, None, 1, 2)),
        ((0, 85, 1, 2), (0, 85, 1, 2)),
        ((-127, 85, 1024, 2), (None, 85, None, 2)),
        ((18, 106, 1, -1), (18, None, 1, None)),
        ((18, 105, 1, 2), (18, 100, 1, 2)),
    ],
)
def test_a_sentinel_or_an_impossible_value_is_blanked_alone(sent, kept):
    line = frame.encode(1, 1, *sent)
    text = b"Temp:%d Hum:%d Soil:%d Light:%d" % sent
    for log in (line, b"[2025-03-14 10:00:00] " + line, text):
        (reading,) = read(log, start="2025-03-14T10:00", scale="counts")
        assert (reading.temperature, reading.humidity, reading.soil_raw, reading.light_raw) == kept


def damaged(line, byte):
    """The line cut, split, thinned and changed at each place."""
    for at in range(len(line)):
        yield line[:at]
        yield line[at:]
        yield line[:at] + line[at + 1 :]
        yield line[:at] + bytes([byte]) + line[at + 1 :]
        yield line[:at] + bytes([line[at] ^ 1]) + line[at + 1 :]


@settings(max_examples=8)
@given(samples, st.integers(0, 255))
def test_a_frame_cut_or_changed_at_any_byte_never_gives_a_wrong_reading(sample, byte):
    line = frame.encode(7, 412, *sample)
    right = (*sample[:2], None, None, *sample[2:], *LATER)
    pieces = [piece for each in damaged(line, byte) for piece in each.splitlines()]
    for piece in pieces:  # as the first thing that a port ever says
        lines = [(1, 0, piece)]
        assert {row[2:] for row in decode_live(learn(live_decoding(), lines), lines).readings} <= {right}, piece
    for prefix in (b"", b"[2025-03-14 10:00:00] "):
        log = b"\n".join(prefix + piece for piece in [*pieces, line])
        assert {reading[2:] for reading in read(log, start="2025-03-14T10:00")} == {right}


def test_no_piece_from_the_middle_of_a_frame_is_read_as_labelled_text():
    pieces = [EXAMPLE[start:stop] for start in range(1, len(EXAMPLE)) for stop in range(start, len(EXAMPLE) + 1)]
    for piece in pieces:
        lines = [(1, 0, piece)]
        assert decode_live(learn(live_decoding(), lines), lines).readings == [], piece
    assert len(read(b"\n".join([*pieces, EXAMPLE]), start="2025-03-14T10:00")) == 1


@given(st.lists(st.tuples(st.datetimes(), samples, st.sampled_from(["", "Z"]), st.booleans()), max_size=6))
def test_the_short_cut_for_stamped_frames_agrees_with_the_general_path(entries):
    lines = [
        f"[{at.replace(year=2018, day=at.day % 28 + 1).isoformat(' ', 'milliseconds')}{utc}] ".encode()
        + frame.encode(1, 1, *sample)[: None if is_whole else -1]
        for at, sample, utc, is_whole in entries
    ]
    common = {"frames": True, "prefix": "stamp", "clock": "prefix", "zone": "America/Sao_Paulo"}
    fast, general = (
        decode_block(Decoding(payload, **common), lines, 1, None, final=True) for payload in ("frame", "json")
    )
    assert (fast.readings, fast.rejected, fast.ignored) == (general.readings, general.rejected, general.ignored)


numbers = st.text("-.0129", max_size=9)


@given(numbers, numbers, numbers, numbers)
def test_the_short_cuts_read_odd_numbers_as_the_general_path_does(t, rh, soil, tips):
    body = f"DEW,v=1,boot=1,seq=2,t={t},rh={rh},soil={soil or 5},light=7,tips={tips}".encode()
    line = b"$%b*%04X" % (body, crc_hqx(body, 0xFFFF))
    assert frame.usual_values(line) in (None, frame.read(line).values)
    stamped, common = [b"[2025-03-14 10:00:00] " + line], {"frames": True, "prefix": "stamp", "clock": "prefix"}
    fast, general = (decode_block(Decoding(each, **common), stamped, 1, None, final=True) for each in ("frame", "json"))
    assert fast == general
