"""The short cut must give exactly what the long way gives."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from dewline.formats import decode_block
from dewline.formats.decode.lookalikes import Lookalikes
from tests.support.logs import PAYLOADS, decoding_of

ZONE = "Europe/Lisbon"
STAMPS = ["[{at:%Y-%m-%d %H:%M:%S}] ", "{at:%H:%M:%S.%f} -> ", "{at:%b %d %H:%M:%S} ", "{at:%Y-%m-%dT%H:%M:%S%z} "]
# Each with its header, and whether the short cut reads it.
LAYOUTS = {
    "csv": ("time,temperature,humidity,soil,light", "{at:%Y-%m-%d %H:%M:%S},{t},{h},{s},{l}", True),
    "equal cells": ("battery,time,temp,hum,rain mm,wind m/s", "{h},{at:%Y-%m-%d %H:%M:%S},{t},{h},0.0,0.0", True),
    "two time cells": ("Data;Hora;Temperatura;Umidade", "{at:%d/%m/%Y;%H:%M:%S};{t};{h}", True),
    "half days": ("Date,Time,Temp (F),RH (%)", '{at:%m/%d/%Y},{at:%I:%M:%S %p},"{t}",{h}', True),
    "units in cells": ("time\ttemp\thum\tsoil", "{at:%Y-%m-%dT%H:%M:%S%z}\t{t} °C\t{h} %\tnan", True),
    "epoch": ("dateTime,temp,hum", "{at:%s},{t},{h}", False),
    "time in json": ("", '{{"up":{s},"time":"{at:%Y-%m-%d %H:%M:%S}","temp":{t},"hum":{h}}}', True),
    "two channels": ("", STAMPS[0] + "Humidity: {h}%  Temperature: {t}°C  Heat index: {t}°C", True),
    "numbered labels": ("", STAMPS[0] + "Temp1: {t} Hum1: {h}", False),
    **{f"json after {stamp}": ("", stamp + PAYLOADS["json"][0], True) for stamp in STAMPS},
    **{name: ("", STAMPS[0] + PAYLOADS[name][0], True) for name in ("nested json", "python dict", "plotter")},
    "several lines": ("", STAMPS[0] + "Temp: {t}\n" + STAMPS[0] + "Hum: {h}", False),
}
CHANGES_OF_THE_CLOCKS = [datetime(2025, 3, 29, 23, tzinfo=UTC), datetime(2025, 10, 25, 23, tzinfo=UTC)]


def rows(template, start, chance):
    for count in range(400):
        at = (start + timedelta(seconds=count * 41.5)).astimezone(ZoneInfo(ZONE))
        values = {"t": round(chance.uniform(8, 12), 1), "h": chance.randint(95, 100)}
        yield template.format(at=at, s=chance.randint(500, 520), l=chance.randint(200, 990), **values).encode()


def damaged(lines, chance):
    """Now and then a digit changes, which keeps the line's shape, or a line is cut, repeated or interrupted."""
    for line in lines:
        digit = chance.choice([index for index, byte in enumerate(line) if chr(byte).isdigit()] or [0])
        other = line[:digit] + chance.choice([b"0", b"7", b"9"]) + line[digit + 1 :]
        choices = [[line], [other], [line[:digit]], [line, line], [line, b"Light: 5"]]
        yield from chance.choices(choices, [100, 10, 1, 1, 1])[0]


@pytest.mark.parametrize("start", CHANGES_OF_THE_CLOCKS, ids=["spring", "autumn"])
@pytest.mark.parametrize(("header", "template", "is_short"), LAYOUTS.values(), ids=list(LAYOUTS))
def test_a_file_is_read_the_same_with_the_short_cut_and_without(header, template, is_short, start, monkeypatch):
    chance, after, taken = random.Random(template), Lookalikes.after, []
    sound = b"\n".join(rows(template, start, chance)).splitlines()
    head = header.encode().splitlines()
    given = {"start": f"{start:%Y-%m-%d}"} if "%Y" not in template and "%s" not in template else {}
    for body in (sound, sound[::-1]) if header else (sound,):
        decoding = decoding_of(b"\n".join(head + body), tz=ZONE, **given)
        lines = [*head, *damaged(body, chance)]
        monkeypatch.setattr(Lookalikes, "after", lambda *given: taken.append(found := after(*given)) or found)
        short = decode_block(decoding, lines, 1, None, final=False)
        monkeypatch.setattr(Lookalikes, "after", lambda *_: [])
        assert short == decode_block(decoding, lines, 1, None, final=False)
        assert len(short.readings) > 300
    assert (sum(map(len, taken)) > 100) == is_short


def test_a_header_that_moves_the_columns_midway_is_followed():
    table = [b"2025-03-01 10:%02d:00,21,55,33" % minute for minute in range(20)]
    lines = [b"time,temp,hum,other", *table[:10], b"time,temp,other,hum", *table[10:]]
    found = decode_block(decoding_of(b"\n".join(lines)), lines, 1, None, final=True).readings
    assert [reading[2:4] for reading in found] == [(21, 55)] * 10 + [(21, 33)] * 10
