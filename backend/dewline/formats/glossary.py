"""Other languages' and loggers' words, put into those that `synonyms` and `weather.names` know.

Only detection translates, and the result is stored with the stream. So a word that is added here changes nothing that
was imported before, as one added to `synonyms` might.
"""

import re
from functools import lru_cache

from dewline.formats.synonyms import KIND
from dewline.formats.words import plain

# Each meaning, with the words that have it. They are without accents, and may be run together as in `Bodenfeuchte`.
_GLOSSARY = {
    # German, Italian and Dutch
    "temperature": "temperatur temperaturen temperatuur",
    "humidity": "feuchte feuchtigkeit umidita vochtigheid vocht",
    "air": "luft aria lucht",
    "outdoor": "aussen draussen esterna esterno buiten",
    "indoor": "innen drinnen raum binnen",
    "soil": "boden erdboden suolo terreno bodem",
    "water": "wasser acqua",
    "light": "licht helligkeit luce luminosita",
    "dew point": "taupunkt rugiada dauwpunt",
    "feels": "gefuhlt gefuhlte gefuehlte percepita gevoels hitze calore",
    "wet bulb": "feuchtkugel",
    "pressure": "druck pressione druk",
    "max": "massima massimo hochst",
    "minimum": "tiefst",
    "absolute": "assoluta",
    "avg": "mittel mittlere gemiddelde",
    "rain": "regen niederschlag pioggia precipitazione precipitazioni neerslag",
    "amount": "menge hohe",
    "hourly": "stundlich oraria",
    "daily": "tages taglich giornaliera giornaliero oggi heute",
    "weekly": "woche wochen settimanale",
    "monthly": "monats mensile",
    "yearly": "jahres annuale",
    "total": "gesamt totale",
    "event": "ereignis",
    "rate": "intensitat intensita tasso",
    "speed": "geschwindigkeit velocita snelheid",
    "direction": "richtung direzione richting",
    "gust": "boe boen raffica stoot",
    "leaf": "blatt fogliare blad",
    "wetness": "nasse benetzung bagnatura",
    "solar": "solare sonnen",
    "radiation": "strahlung einstrahlung radiazione straling",
    "time": "zeit uhrzeit zeitstempel zeitpunkt ora orario tijd",
    "date": "datum",
    "year": "jahr anno jaar",
    "month": "monat mese maand",
    "day": "tag giorno dag",
    "hour": "stunde uur",
    # A logger's own temperature
    "board": "panel ptemp enclosure cabinet housing pcb onboard gehause",
    # Sketches' short forms
    "celsius": "cels cel celcius",
    "fahrenheit": "fahr fah farenheit fahrenheight",
}
_MEANING = {word: meant for meant, words in _GLOSSARY.items() for word in words.split()}
# These may be part of a compound, and stay as they are.
_PARTS = {"wind", "global", "solar", "rate", "index", *(word for word in KIND if len(word) > 2)}
_SHORTEST_PART, _LONGEST_WORD = 3, 40
# Whole phrases, in plain words.
_PHRASES = [
    (re.compile(pattern), meant)
    for pattern, meant in {
        r"\bair t ?([cf])\b": r"air temperature \1",  # Campbell's AirTC and AirTF
        r"\bp temp\b|\b(?:logger|esp 32|device) temp(?:erature)?\b": "board temperature",
        r"^(?:deg(?:rees)? )?(celsius|fahrenheit)(?: [cf])?$": r"temperature \1",
        r"^(date|time|timestamp|datetime) ?utc\b": r"\1 UTC",
        r"\b(rain\b.*) hour\b": r"\1 hourly",
    }.items()
]


@lru_cache(maxsize=2048)
def translated(label: str) -> str:
    """The label itself if there is nothing to translate, and else plain words."""
    words = plain(label.replace("ß", "ss"))
    meant = " ".join(_MEANING.get(part, part) for word in words.split() for part in _compound(word) or [word])
    for pattern, replacement in _PHRASES:
        meant = pattern.sub(replacement, meant)
    return label if meant == plain(label) else meant


def _compound(word: str) -> list[str] | None:
    """The parts of a word, if one of them is in the glossary."""
    parts = _parts(word) if len(word) <= _LONGEST_WORD and word not in KIND else None
    return parts if parts and any(part in _MEANING for part in parts) else None


@lru_cache(maxsize=2048)
def _parts(word: str) -> list[str] | None:
    if word in _MEANING or word in _PARTS:
        return [word]
    for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
        head, tail = word[:cut], word[cut:]
        # German may join two parts with an s.
        if (head in _MEANING or head in _PARTS) and (rest := _parts(tail) or _parts(tail.removeprefix("s"))):
            return [head, *rest]
    return None
