"""What a label says of these channels, in English, Portuguese or Spanish. Labels come as `words.plain` gives them."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from dewline.formats.synonyms import KIND
from dewline.times import DAY, HOUR, MINUTE

# How rain is given. A "total" may be of the step or since some start, and a "window" is of the last so many minutes.
Kind = Literal["plain", "step", "total", "counter", "daily", "rate", "window"]

_TABLE = {
    "rain": "rain rainfall rainin precipitation precip prec prcp ppt chuva chuvas precipitacao pluviometro "
    "pluviometria pluviosidade pluviometrica lluvia lluvias precipitacion pluie regen niederschlag",
    "leaf_wetness": "leaf lw lwd lws wetness molhamento foliar folha hoja mojado mojadura humectacion",
    "wind": "wind winds wspd ws vento ventos viento anemometer anemometro",
    "solar": "solar radiation rad srad slr irradiance irradiation ghi pyranometer radiacao irradiancia radiacion "
    "piranometro slrk",
    "sun": "sun sunlight sol light luz",
    "wet": "wet molhada molhado mojada",
    "rate": "rate intensity intensidade intensidad taxa tasa",
    "daily": "daily day today midnight dia diaria diario hoje hoy tag event storm evento",
    "counter": "counter cumulative cum running since week weekly month monthly year yearly annual season contador "
    "semana semanal mes mensal mensual ano anual",
    "total": "total totals accum accumulated accumulation acc acum acumulada acumulado",
    "step": "tot sum interval step delta increment incremental period intervalo",
    "hourly": "hourly hour horaria horario hora",
    "speed": "speed spd velocity vel veloc velocidade velocidad",
    "neutral": "amount depth gauge global shortwave sw incoming horizontal duration duracao duracion time tempo tiempo "
    "last past ultima ultimos ultimas ch moisture humidity umidade humedad piezo smp per por at a s",
    "unit": "mm millimeters millimetres milimetros in inch inches pol polegadas pulgadas cm h hr hours horas min mins "
    "minutes minutos m ms mps km kmh kph kmph mph mi kt kts kn knot knots nos nudos w wm kw kj mj wh j k l kg tips "
    "% percent pct raw adc counts",
    # Something else, or a figure about the channel that is not its measured value.
    "not": "probability prob chance pop probabilidade probabilidad forecast fcst predicted expected previsao prevista "
    "previsto pronostico prevision normal record yesterday ontem ayer max maximum maxima maximo hi high highest peak "
    "pico minimum minima minimo lo low std stdev sd status state estado flag qc quality code type tipo error alarm "
    "alert alerta threshold limit limite limiar umbral pin battery batt bat bateria volt volts voltage tensao voltaje "
    "v mv ma ohm ohms kohm kohms temp temperature temperatura digital detected detect detector detectada drop drops "
    "days dias snow neve nieve signal rssi id",
}
_KIND = {word: kind for kind, words in _TABLE.items() for word in words.split()}
_NOT_FOR = {
    "rain": "duration duracao duracion time tempo tiempo % percent pct raw adc analog counts count is moisture",
    "leaf_wetness": "area index lai dry bulb count",
    "wind": "gust gusts raj rajada rajadas racha rachas rafaga rafagas dir direction direcao direccion bearing deg "
    "degrees graus grados gr chill run samp samples tx u beaufort bft raw adc counts % vane rpm hz power",
    "solar": "panel painel placa cell charge power potencia lux lx klux uv uva uvb uvi clear sky claro despejado "
    "theoretical teorica potential extraterrestrial toa net liquida neta par ppfd umol diffuse difusa direct direta "
    "directa dni dhi longwave reflected refletida reflejada outgoing up thermal elevation altitude angle zenith "
    "azimuth duration hours horas noon time index raw adc counts % percent cpm sv usv",
}
_KNOWN = {*_KIND, *(word for words in _NOT_FOR.values() for word in words.split()), "avg", "sensor", "mean"}
_AREA = r" (?:per |por )?m 2| m$"
# The first that matches is the unit, so `rain in mm` is not inches.
_UNITS = {
    "rain": {
        "mm": r"mm|millimet\w+|milimetros|(?:l|kg) m 2",
        "cm": "cm",
        "tips": "tips",
        "in": "in|inch|inches|rainin|pol|polegadas|pulgadas",
    },
    "leaf_wetness": {
        "%": "%|percent|pct",
        "0-15": "0 15",
        "minutes": "mins?|minutes|minutos",
        "hours": "h|hr|hours|horas",
        "counts": "raw|adc|counts|analog",
    },
    "wind": {
        "km/h": "km (?:h|hr)|kmh|kph|kmph",
        "mph": "mph|mi h",
        "m/s": "m s|ms|mps",
        "knots": "kts?|kn|knots?|nos|nudos",
    },
    "solar": {
        "kJ/m²": f"k ?j(?:{_AREA}| tot)",
        "MJ/m²": f"m ?j(?:{_AREA}| tot)",
        "Wh/m²": f"wh(?:{_AREA})",
        "J/cm²": "j cm 2",
        "kW/m²": f"k ?w(?:{_AREA})|slrk w|slr k ?w",
        "W/m²": f"w(?:atts?)?(?:{_AREA})|wm 2|slr w",
    },
}
_SERIAL_NUMBERS = re.compile(r" lgr s n .*")  # HOBO's
_PER_HOUR = re.compile(r"\b(?:mm|in|inches|cm) (?:per |por )?(?:h|hr|hour|hora)\b")
_WINDOW = re.compile(r"\b(\d{1,3}) (h|hr|hours?|horas?|m|mins?|minutes|minutos)\b")
_RESETS = {
    7 * DAY: re.compile(r"\b(?:week|weekly|semana|semanal)\b"),
    30 * DAY: re.compile(r"\b(?:month|monthly|mes|mensal|mensual)\b"),
}
_MINIMUM = re.compile(r"(?<!\d )\bmin\b")


class Claim(NamedTuple):
    channel: str
    unit: str | None
    is_clear: bool  # it has no word that we do not know
    kind: Kind = "plain"
    window: int = 0  # the time that a value covers, or after which a counter starts again


@lru_cache(maxsize=2048)
def claim(label: str) -> Claim | None:
    words, text = _words(label)
    kinds = {_KIND.get(word) for word in words}
    named = [channel for channel in _UNITS if channel in kinds]
    if "wet" in kinds and not named and unit_in(label, "leaf_wetness") == "minutes":
        named = ["leaf_wetness"]
    if "sun" in kinds and not named and unit_in(label, "solar"):
        named = ["solar"]
    if len(named) != 1 or "not" in kinds or set(_NOT_FOR[channel := named[0]].split()).intersection(words):
        return None
    unit = unit_in(label, channel)
    is_minimum = channel != "leaf_wetness" and _MINIMUM.search(text)
    is_power = (
        channel == "solar" and not unit and {"w", "kw", "wh", "kwh", "energy", "a", "current"}.intersection(words)
    )
    is_of_a_day = channel != "rain" and kinds & {"daily", "counter"}
    if is_minimum or is_power or is_of_a_day:
        return None
    is_clear = all(word in _KIND or word.isdigit() or KIND.get(word) == "filler" for word in words)
    is_clear = is_clear and not (channel == "solar" and not unit and "rad" in words and "solar" not in words)
    if channel == "rain":
        # A "rain sensor" with no unit is the usual name of a board that only tells wet from dry.
        return Claim(channel, unit, is_clear and (bool(unit) or "sensor" not in words), *_rain_kind(text, kinds))
    if channel == "leaf_wetness" and not unit and {"lwd", "duration", "duracao", "duracion"}.intersection(words):
        return Claim(channel, None, is_clear, "step")
    return Claim(channel, unit, is_clear)


@lru_cache(maxsize=2048)
def unit_in(label: str, channel: str) -> str | None:
    """The unit of a channel that a label states."""
    text = _words(label)[1]
    text = _WINDOW.sub("", text) if channel == "leaf_wetness" else text
    return next(
        (unit for unit, pattern in _UNITS[channel].items() if re.search(rf"(?<!\S)(?:{pattern})(?!\S)", text)), None
    )


def unit_beside(label: str, channel: str) -> str | None:
    """The unit of any figure about a channel. Gusts are in the unit of the wind."""
    words = _words(label)[0]
    is_about = any(_KIND.get(word) == channel for word in words) or (channel == "wind" and "gust" in words)
    return unit_in(label, channel) if is_about else None


def is_known(word: str) -> bool:
    return word in _KNOWN


def is_unit(words: list[str]) -> bool:
    return all(_KIND.get(word) == "unit" or word in ("2", "s") for word in words)


def _rain_kind(text: str, kinds: set[str | None]) -> tuple[Kind, int]:
    if "rate" in kinds or _PER_HOUR.search(text):
        return "rate", 0
    if match := _WINDOW.search(text):
        return "window", int(match[1]) * (HOUR if match[2].startswith("h") else MINUTE)
    if "hourly" in kinds or text == "rainin":  # Weather Underground's name for the last hour's
        return "window", HOUR
    if "daily" in kinds:
        return "daily", DAY
    for period, words in _RESETS.items():
        if words.search(text):
            return "counter", period
    order: tuple[Kind, ...] = ("counter", "step", "total")
    return next((kind for kind in order if kind in kinds), "plain"), 0


def _words(label: str) -> tuple[list[str], str]:
    words = [part for word in _SERIAL_NUMBERS.sub("", label).split() for part in _parts(word) or [word]]
    return words, " ".join(words)


@lru_cache(maxsize=2048)
def _parts(word: str) -> list[str] | None:
    """The known words that were run together in `dailyrainin` or `windspeedmph`."""
    if word in _KNOWN:
        return [word]
    for cut in range(min(len(word) - 2, 13), 2, -1) if len(word) <= 30 else ():
        if word[:cut] in _KNOWN and (rest := _parts(word[cut:])):
            return [word[:cut], *rest]
    return None
