"""Reads a log that a test wrote, through detection and decoding but with no database."""

from pathlib import Path

import pytest

from dewline import times
from dewline.formats import Reading, decode_block
from dewline.formats.detect import detect
from dewline.formats.options import Options, Undecided

LOGS = Path(__file__).parents[1] / "logs"
NOW = times.parse("2026-01-01")

# Temperature, humidity, soil and light; and the ways in which sketches print them, each with the options it needs.
SAMPLES = [(18.5, 88, 540, 320), (-1.5, 89, 541, 19), (0.0, 90, 42, 1023), (21.0, 100, 1000, 0)]
BY_POSITION = {"columns": "light,soil,temperature,humidity"}
PAYLOADS = {
    "frame": (None, {}),
    "json": ('{{"humidity": {h}, "temp": {t}, "soil_moisture": {s}, "ldr": {l}}}', {}),
    "nested json": ('{{"air":{{"t":{t},"rh":{h}}},"soil":{{"moisture":{s},"temp":9}},"light":{l},"ok":true}}', {}),
    "python dict": ("{{'temp': {t}, 'hum': {h}, 'soil': {s}, 'light': {l}}}", {}),
    "json on several lines": ('{{\n  "temp": {t},\n  "hum": {h},\n  "soil": {s},\n  "light": {l}\n}}', {}),
    "plotter": ("Temp:{t},Hum:{h},Soil:{s},Light:{l}", {}),
    "plotter with tabs": ("Temp:{t}\tHum:{h}\tSoil:{s}\tLight:{l}", {}),
    "equals": ("T={t} H={h} soil={s} light={l}", {}),
    "equals on several lines": ("temp={t}\nhum={h}\nsoil={s}\nlight={l}", {}),
    "english": ("Humidity: {h}%  Temperature: {t}*C 99.0*F  Heat index: 30.0*C\nSoil moisture = {s} | LDR = {l}", {}),
    "no signs": ("Temperature {t} C, Humidity {h} %, Soil {s}, Light {l}", {}),
    "portuguese": ("Temperatura: {t} ºC\nUmidade: {h} %\nUmidade do Solo: {s}\nLuminosidade: {l}\n-----", {}),
    "spanish": ("Humedad del suelo: {s}\nHumedad Ambiente: {h} %\nTemperatura: {t} °C\nNivel de Luz: {l}\n", {}),
    "with chatter": ("Reading sensors...\nTemp: {t}\nPump: OFF\nHum: {h}\nSoil: {s} (dry)\nLight: {l}", {}),
    "bare": ("{l},{s},{t},{h}", BY_POSITION),
    "bare with blanks": ("{l} {s} {t} {h}", BY_POSITION),
    "bare with tabs": ("{l}\t{s}\t{t}\t{h}", BY_POSITION),
    "bare with semicolons": ("{l}; {s}; {t}; {h};", BY_POSITION),
}


def lines_of(log):
    return (log.encode() if isinstance(log, str) else log).splitlines()


def detected(log, name="log", station="north", **options):
    lines = lines_of(log)
    blocks = [lines[start : start + 4096] for start in range(0, len(lines), 4096)]
    return detect(blocks.__iter__, Options(**{"tz": "UTC"} | options), name=name, station=station, now=NOW)


def decoding_of(log, *names, **options):
    return detected(log, *names, **options).decoding


def decoded(log, **options):
    return decode_block(decoding_of(log, **options), lines_of(log), 1, None, final=True)


def read(log, **options):
    return [Reading._make(row) for row in decoded(log, **options).readings]


def moments(log, **options):
    """In UTC, without the zone."""
    return [times.iso(reading.time)[:19].replace("T", " ") for reading in read(log, **options)]


def weather(log, **options):
    return [(reading.temperature, reading.humidity) for reading in read(log, **options)]


def asked(log, **options):
    with pytest.raises(Undecided) as refusal:
        decoding_of(log, **options)
    return [need.option for need in refusal.value.needs]
