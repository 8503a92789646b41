"""Which of the values heard under a topic filter are the station's. Of two with an equal claim, neither is."""

import re
from functools import lru_cache
from typing import NamedTuple

from dewline.channels import VALUES
from dewline.formats.decode.mqtt.payloads import FRAME
from dewline.formats.decoding import Decoding
from dewline.formats.labels import SKIP, UNIT_NAMES, channel_of, meaning, named_role, unit_of
from dewline.formats.synonyms import KIND
from dewline.formats.weather.names import claim, unit_in
from dewline.formats.weather.units import CHANNEL_OF, ENERGIES, UNITS, WEATHER, form_for
from dewline.formats.words import plain
from dewline_edge import topics

# Words of a chip's own temperature, or of a device's setting.
_NOT_WEATHER = {"device", "esp", "pcb", "sensitivity", "precision", "report", "sampling", "comfort", "warning"}
# What is left of a label without words of these kinds names its sensor: `TempC_SHT` and `Hum_SHT` are of one.
_OF_THE_QUANTITY = {"temperature", "humidity", *UNIT_NAMES.values()}
_PARTNER = {"temperature": "humidity", "humidity": "temperature"}
# Best first. A counter loses no rain when a message is lost.
_RAIN_FORMS = dict.fromkeys(("counter", "total", "daily"), "rain_counter") | {"step": "rain", "rate": "rain_rate"}


class Use(NamedTuple):
    role: str  # one of VALUES
    unit: str | None
    rank: int = 0  # of two labels for a channel, the one with the higher is read

    @property
    def channel(self) -> str:
        return self.role if self.role == "boot" else CHANNEL_OF.get(self.role) or channel_of(self.role)


class Choice(NamedTuple):
    devices: list[str]  # nothing is read unless there is just one
    uses: dict[str, Use]  # by label
    ties: dict[str, list[str]]  # by channel, the labels that have an equal claim to it


def same_device(one: str, other: str) -> bool:
    """Zigbee2MQTT can send both JSON under a device's topic, and each value under a topic below it."""
    return one.removesuffix("/#") == other.removesuffix("/#")


def use_of(decoding: Decoding, device: str, label: str) -> Use | None:
    return _use_of(decoding.names, decoding.told, "/devices/" in device and device.endswith("/#"), label)


@lru_cache(maxsize=4096)
def _use_of(
    names: tuple[tuple[str, str], ...], told: tuple[tuple[str, str | None, str | None], ...], is_rtl: bool, label: str
) -> Use | None:
    if label.startswith(FRAME) and (name := label.removeprefix(FRAME)) in VALUES:
        return Use(name, {"rain_tips": "tips", "leaf_wetness_raw": "counts"}.get(name))
    # A sensor's model or address, as in Tasmota's `ATC3f21ec.Temperature`, has letters that would pass for words.
    words = re.sub(r"^(?:[^.]*\d[^.]*\.|[A-Z]+\.)+", "", label)
    if role := named_role(label, names):
        if role in WEATHER:
            form, unit = next((each[1:] for each in told if each[0] == role), (None, None))
            unit = unit or unit_in(plain(words), role) or UNITS[role][0]
            found = _weather_use(words, is_rtl)
            guessed = found.role if found and found.channel == role and unit != "tips" else form_for(role, unit)
            return Use(form or guessed, unit, len(_RAIN_FORMS) + 1)
        return Use(role, unit_of(words, role), 1) if role in VALUES and role != SKIP else None
    if claim(plain(words)):
        return _weather_use(words, is_rtl)
    is_ruled_out = any(word in _NOT_WEATHER or KIND.get(word) == "indoor" for word in plain(label).split())
    # Light is a photoresistor's percent. Over MQTT the word is a lamp's brightness, or lux.
    if is_ruled_out or not (meant := meaning(words)) or channel_of(meant.role) in ("station", "light", *WEATHER):
        return None
    return Use(meant.role, meant.unit)


def _weather_use(label: str, is_rtl: bool) -> Use | None:
    """Only where the label leaves no doubt. Bare `rain` could be a total or a step, and wind has four usual units."""
    if not (found := claim(plain(label))) or found.unit in ENERGIES:
        return None
    if found.channel == "rain":
        kind = "counter" if is_rtl and found.kind == "plain" and found.unit else found.kind
        if kind not in _RAIN_FORMS:
            return None
        role = "rain_tips" if found.unit == "tips" else _RAIN_FORMS[kind]
        return Use(role, found.unit or "mm", len(_RAIN_FORMS) - list(_RAIN_FORMS).index(kind))
    if not found.unit and (found.channel == "wind" or not found.is_clear or found.kind != "plain"):
        return None
    unit = found.unit or UNITS[found.channel][0]
    return Use(form_for(found.channel, unit), unit)


def choose(decoding: Decoding, n: int | None = None) -> Choice:
    """For line `n`, or for the newest. A sensor that turns up late casts no doubt on the lines before it."""
    return _choose(decoding, max((since for *_, since in decoding.sensors if n is None or since <= n), default=0))


@lru_cache(maxsize=256)
def _choose(decoding: Decoding, n: int) -> Choice:
    heard = [(device, topic, label) for device, topic, label, since in decoding.sensors if since <= n]
    if (only := decoding.only) and len(_distinct(heard)) > 1:
        heard = [each for each in heard if same_device(each[0], only) or topics.matches(only, each[1])] or heard
    if len(devices := _distinct(heard)) != 1:
        return Choice(devices, {}, {})
    claims: dict[str, dict[str, Use]] = {}
    for device, _, label in heard:
        if use := use_of(decoding, device, label):
            claims.setdefault(use.channel, {})[label] = use
    best = {channel: _best(uses) for channel, uses in claims.items()}
    choice = Choice(devices, {}, {})
    for channel, uses in best.items():
        sensors = set(map(_sensor, uses))
        # The thermometer beside the hygrometer is the one in the air. Another is a probe, perhaps in the soil.
        paired = sensors.intersection(map(_sensor, best.get(_PARTNER.get(channel, ""), ()))) or sensors
        if len(paired) == 1:
            choice.uses.update({label: use for label, use in uses.items() if _sensor(label) in paired})
        else:
            choice.ties[channel] = [label for label in uses if _sensor(label) in paired]
    return choice


def _distinct(heard: list[tuple[str, str, str]]) -> list[str]:
    return list({device.removesuffix("/#"): device for device, _, _ in heard}.values())


def _best(uses: dict[str, Use]) -> dict[str, Use]:
    return {label: use for label, use in uses.items() if use.rank == max(each.rank for each in uses.values())}


def _sensor(label: str) -> tuple[str, ...]:
    *path, last = label.split(".")
    own = (word for word in plain(last).split() if KIND.get(word) not in _OF_THE_QUANTITY and word != "relative")
    return (*path, *own)
