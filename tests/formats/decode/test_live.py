import pytest

from dewline.errors import BadInput
from dewline.formats import decode_live, frame, learn, live_decoding
from tests.support.logs import PAYLOADS, SAMPLES


def stamped(*texts, apart=100):
    return [
        (n, n * apart, text if isinstance(text, bytes) else text.encode() + b"\r") for n, text in enumerate(texts, 1)
    ]


def heard(lines, **settings):
    """What a hub makes of lines that it learns from one at a time."""
    decoding = live_decoding(**settings)
    for line in lines:
        decoding = learn(decoding, [line])
    return decoding, decode_live(decoding, lines)


@pytest.mark.parametrize("payload", PAYLOADS)
def test_every_payload_works_on_a_port(payload):
    form, settings = PAYLOADS[payload]
    texts = [
        form.format(t=t, h=h, s=s, l=light) if form else frame.encode(1, 1, t, h, s, light).decode()
        for t, h, s, light in SAMPLES
    ]
    decoding, found = heard(stamped("DHT11 test, version 2", *"\n".join(texts).split("\n")), **settings)
    assert [(*row[2:4], *row[6:8]) for row in found.readings] == SAMPLES
    assert (decoding.needs, found.rejected) == ((), [])


def test_a_pause_or_a_hole_ends_a_reading():
    lines = [(1, 0, b"Temp: 18"), (2, 5000, b"Hum: 88"), (4, 5001, b"Soil: 40"), (5, 5002, b"Light: 20")]
    found = decode_live(live_decoding(), lines)
    assert [row[:8] for row in found.readings] == [
        (1, 0, 18, None, None, None, None, None),
        (2, 5000, None, 88, None, None, None, None),
        (4, 5001, None, None, 40, 20, None, None),
    ]
    assert found.grouped


def test_whole_readings_are_not_reported_as_grouped():
    assert not decode_live(live_decoding(), stamped(frame.encode(1, 1, 18, 88, 1, 1), '{"t":18,"h":88}')).grouped


def test_counts_once_proved_hold_for_the_earlier_lines_too():
    decoding, found = heard(stamped("T=18 soil=40", "T=18 soil=540", "T=18 soil=30"))
    assert [row[6] for row in found.readings] == [40, 540, 30]
    assert learn(decoding, stamped("T=18 soil=20")) == decoding


def test_temperatures_that_look_like_fahrenheit_are_blank_until_the_user_says():
    lines = stamped("T=64.4 H=88", "T=48.2 H=88")
    decoding, found = heard(lines)
    assert (decoding.needs, [row[2:4] for row in found.readings]) == (("units",), [(None, 88)] * 2)
    decoding, found = heard(lines, units="f")
    assert (decoding.needs, [row[2] for row in found.readings]) == ((), [18, 9])


def test_one_doubled_sample_is_not_taken_for_fahrenheit():
    assert heard(stamped("T=28 H=40", "T=56 H=80", "T=28 H=40"))[0].needs == ()


@pytest.mark.parametrize(
    ("line", "columns"),
    [
        ("18.0,88", "temperature,humidity"),
        ("a=18.0 b=88", "a=temperature,b=humidity"),
        ("Temp1: 18 Temp2: 30 Hum: 88", "temp1=temperature"),
        ("t=18.0,rh=88", "t=temperature,rh=humidity"),
        ("2025-03-14 10:00:00,18.0,88", "time,temperature,humidity"),
        ("18,0;88,0", "temperature,humidity"),
    ],
)
def test_values_that_cannot_be_told_apart_wait_for_columns(line, columns):
    decoding, found = heard(stamped(line))
    assert (decoding.needs, [row for row in found.readings if row[2] is not None]) == (("columns",), [])
    decoding, found = heard(stamped(line), columns=columns)
    assert (decoding.needs, [row[2:4] for row in found.readings]) == ((), [(18, 88)])


def test_a_frame_clears_the_doubts_raised_by_junk_before_it():
    decoding, found = heard(stamped("12,7", "Temp: 99", frame.encode(1, 1, 18, 88, 1, 1)))
    assert (decoding.needs, [row[2] for row in found.readings]) == ((), [18])


@pytest.mark.parametrize("settings", [{"columns": "tempo"}, {"units": "k"}, {"scale": "raw"}])
def test_a_wrong_setting_is_refused_by_name(settings):
    with pytest.raises(BadInput, match=f"--{next(iter(settings))}"):
        live_decoding(**settings)
