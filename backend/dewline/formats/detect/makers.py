"""What a maker's files do not say of themselves. The next maker is one more entry in MAKERS."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dewline.formats.decode import console_keys
from dewline.formats.glossary import translated
from dewline.formats.words import plain

UNREAD = "flag"  # a word that keeps a label from meaning any channel


class Maker(NamedTuple):
    """Labels are in plain words, as `words.plain` gives them."""

    name: str
    known_by: tuple[str, ...]  # patterns of the labels that its files all have
    meanings: Mapping[str, str] = {}  # for a pattern of labels, a label that says what they are
    sensor_keys: tuple[str, ...] = ()  # the labels whose values tell its sensors apart
    on_change: bool = False  # it writes a value only when that changes


def _console_meanings() -> dict[str, str]:
    """An extra thermometer is as often in the house as in the crop, so it is read only if the user names it."""
    meanings = {
        console_keys.TIME: "time UTC",
        r"temp in f|indoor temp f|humidity in|indoor humidity": rf"{UNREAD} \g<0>",
    }
    for name, key in console_keys.KEYS.items():
        if key.kind == "extra" and key.channel in ("temperature", "humidity"):
            meanings[plain(name)] = f"{UNREAD} {key.channel} {key.unit}"
        elif key.kind != "tipping":  # those say which total they are
            meanings[plain(name)] = f"{key.role} {key.number or ''} {key.unit}"
    return meanings


MAKERS = (
    # Its soil moisture is in centibars.
    Maker("Davis WeatherLink", ("temp out", "out hum"), {r".*soil.*": UNREAD}),
    Maker("INMET's archive", ("hora medicao",), {"hora medicao": "hora UTC"}),
    Maker(
        "Deutscher Wetterdienst",
        ("stations id", "mess datum"),
        {
            "stations id": "station id",
            "mess datum": "time UTC",
            "tt tu|tt 10|tt std": "temperature C",
            "rf tu|rf 10|rf std": "humidity %",
            "r 1|rws 10": "rain sum mm",
        },
    ),
    Maker(
        "Iowa Environmental Mesonet",
        ("station", "valid"),
        {"valid": "time", "sknt": "wind speed knots", "p 01 i": "rain hourly in", "p 01 m": "rain hourly mm"},
    ),
    Maker("Ecowitt, Ambient and Weather Underground", (console_keys.TIME,), _console_meanings()),
    Maker("rtl_433", ("time", "model"), {r"rain (mm|in)": r"rain counter \1"}, ("model", "id", "channel")),
    Maker("Home Assistant", ("entity id", "state", "last changed"), {"last changed": "time"}, on_change=True),
    # Beside its Unix time it has the local one, under the name of the zone.
    Maker("Netatmo", ("timestamp", "timezone .*"), {"timezone .*": UNREAD, "sum rain": "rain sum mm"}),
    Maker("Sensor.Community", ("sensor id", "sensor type", "location", "timestamp"), {"timestamp": "time UTC"}),
    Maker("InfluxDB", ("time", "value", "field"), {"start|stop|table|result": UNREAD}),
)
_UNKNOWN = Maker("", ())


def maker_of(labels: Sequence[str]) -> Maker:
    words = "\n".join(map(plain, labels))
    fitting = (maker for maker in MAKERS if all(re.search(f"(?m)^{label}$", words) for label in maker.known_by))
    return next(fitting, _UNKNOWN)


def understood(labels: Sequence[str]) -> list[str]:
    """Each of a file's labels in words that Dewline knows. Most are so already."""
    meanings = maker_of(labels).meanings

    def meant(label: str) -> str:
        for pattern, meaning in meanings.items():
            if match := re.fullmatch(pattern, plain(label)):
                return match.expand(meaning)
        return translated(label)

    return [meant(label) for label in labels]
