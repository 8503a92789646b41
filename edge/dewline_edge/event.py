"""The raw event: a batch of one stream's lines, as it travels from a bridge to the hub."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

VERSION = 1

MAX_LINE_BYTES = 1024
# A line that holds an MQTT message may be longer: a LoRaWAN uplink lists every gateway that heard it.
MESSAGE_START = b"mqtt "
MAX_MESSAGE_BYTES = 16 * 1024
MAX_LINES = 5000
MAX_EVENT_BYTES = 4 * 2**20
MAX_REPORT_KEYS = 32
MAX_REPORT_TEXT = 500
# The first moment of 2200. pandas counts nanoseconds in 64 bits, which run out in 2262.
MAX_TIME = 7_258_118_400_000
# The largest whole number that every JSON library keeps exact.
MAX_NUMBER = 2**53 - 1

_STATION_ID = re.compile(r"[a-z0-9_-]{1,64}")
_NAME = re.compile(r"[!-~]{1,64}")

Report = Mapping[str, str | int | float | bool | None]


class BadEvent(ValueError):
    """A message is not a raw event. The text says why."""


class Line(NamedTuple):
    """A line as captured. Times are milliseconds: `time` since the epoch, `mono` since the computer booted."""

    n: int
    time: int
    mono: int
    synced: bool
    data: bytes


@dataclass(frozen=True, slots=True)
class RawEvent:
    """Lines in rising order of `n`, perhaps with holes. There may be none, when it only carries a report."""

    station: str
    stream: str
    boot_id: str
    lines: Sequence[Line]
    report: Report | None = None


def check_station_id(station: str) -> str:
    """Return the id, or raise ValueError with the rule that it breaks."""
    if not _STATION_ID.fullmatch(station):
        raise ValueError(
            f"{_shown(station)} is not a station id: use 1 to 64 of a-z, 0-9, - and _, "
            f"such as {station_id_from(station)!r}"
        )
    return station


def slug(name: str) -> str:
    """Make an id from a name: "Talhão 3" gives "talhao-3". A valid id stays itself, and "田" gives nothing."""
    if _STATION_ID.fullmatch(name):
        return name
    letters = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    # Hyphens are kept as written, unless they stand beside something that is replaced: "A - B" gives "a-b".
    words = re.sub(r"[^a-z0-9_]+", lambda gap: "-" if gap[0].strip("-") else gap[0], letters.casefold())
    return words.strip("-")[:64]


def station_id_from(name: str) -> str:
    """The id of the station that a host or a file is named after."""
    return slug(name) or "station"


def encode(event: RawEvent) -> bytes:
    message: dict[str, Any] = {
        "v": VERSION,
        "station": event.station,
        "stream": event.stream,
        "boot_id": event.boot_id,
        "lines": [
            {"n": n, "time": time / 1000, "mono": mono / 1000, "synced": synced, "data": data.decode("latin-1")}
            for n, time, mono, synced, data in event.lines
        ],
    }
    if event.report is not None:
        message["report"] = dict(event.report)
    return json.dumps(message, separators=(",", ":"), allow_nan=False).encode()


def decode(body: bytes) -> RawEvent:
    """Read an untrusted message. Unknown keys are ignored, so that a newer bridge can feed an older hub."""
    if len(body) > MAX_EVENT_BYTES:
        raise BadEvent(f"the message has {len(body):,} bytes, and the limit is {MAX_EVENT_BYTES:,}")
    try:
        message = json.loads(body.decode())
    except (ValueError, RecursionError) as error:
        raise BadEvent(f"the message is not JSON: {error}") from None
    if not isinstance(message, dict):
        raise BadEvent("the message is not a JSON object")
    version = message.get("v")
    if type(version) is not int or version != VERSION:
        raise BadEvent(f'"v" is {_shown(version)}, and this version of Dewline reads only {VERSION}')
    return RawEvent(
        _text(message, "station", _STATION_ID, "1 to 64 of a-z, 0-9, - and _"),
        _text(message, "stream", _NAME, "1 to 64 ASCII characters without spaces"),
        _text(message, "boot_id", _NAME, "1 to 64 ASCII characters without spaces"),
        _lines(message.get("lines")),
        _report(message.get("report")),
    )


def _text(message: dict[str, Any], key: str, pattern: re.Pattern[str], rule: str) -> str:
    value = message.get(key)
    if not isinstance(value, str) or not pattern.fullmatch(value):
        raise BadEvent(f'"{key}" is {_shown(value)}, and must be {rule}')
    return value


def _lines(items: Any) -> list[Line]:
    if not isinstance(items, list):
        raise BadEvent(f'"lines" is {_shown(items)}, and must be a list')
    if len(items) > MAX_LINES:
        raise BadEvent(f"the message has {len(items):,} lines, and the limit is {MAX_LINES:,}")
    lines: list[Line] = []
    previous = 0
    for item in items:
        try:
            line = _line(item, previous)
        except BadEvent as error:
            raise BadEvent(f"line {len(lines) + 1} of the message: {error}") from None
        lines.append(line)
        previous = line.n
    return lines


def _line(item: Any, previous: int) -> Line:
    if not isinstance(item, dict):
        raise BadEvent("it is not a JSON object")
    n, synced = item.get("n"), item.get("synced")
    if type(n) is not int or not previous < n <= MAX_NUMBER:
        raise BadEvent(f'"n" is {_shown(n)}, and must be a whole number above {previous} and below 2^53')
    if type(synced) is not bool:
        raise BadEvent(f'"synced" is {_shown(synced)}, and must be true or false')
    return Line(n, _milliseconds(item, "time"), _milliseconds(item, "mono"), synced, _data(item.get("data")))


def _milliseconds(item: dict[str, Any], key: str) -> int:
    seconds = item.get(key)
    # NaN fails the comparison too.
    if (type(seconds) is not float and type(seconds) is not int) or not 0 <= seconds * 1000 <= MAX_TIME:
        raise BadEvent(f'"{key}" is {_shown(seconds)}, and must be seconds from 0 to {MAX_TIME // 1000}')
    return round(seconds * 1000)


def _data(text: Any) -> bytes:
    if not isinstance(text, str):
        raise BadEvent(f'"data" is {_shown(text)}, and must be a string')
    limit = MAX_MESSAGE_BYTES if text.startswith(MESSAGE_START.decode()) else MAX_LINE_BYTES
    if len(text) > limit:
        raise BadEvent(f'"data" has {len(text):,} bytes, and the limit is {limit:,}')
    if "\n" in text:
        raise BadEvent('"data" holds a line feed, so it is not one line')
    try:
        return text.encode("latin-1")
    except UnicodeEncodeError:
        raise BadEvent('"data" holds a character above U+00FF, and each must stand for one byte') from None


def _report(report: Any) -> Report | None:
    if report is None:
        return None
    if not isinstance(report, dict) or len(report) > MAX_REPORT_KEYS:
        raise BadEvent(f'"report" must be an object with at most {MAX_REPORT_KEYS} keys')
    for key, value in report.items():
        if not _NAME.fullmatch(key) or not _is_plain(value):
            raise BadEvent(f'{_shown(key)} in "report" must be a short name for a number or a short printable text')
    return report


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= MAX_REPORT_TEXT and value.isprintable()
    return value is None or (isinstance(value, int | float) and abs(value) <= MAX_NUMBER)


def _shown(value: Any) -> str:
    """An untrusted value, made short and safe for a log or a database."""
    if value is None:
        return "missing"
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = repr(value)
    return text if len(text) <= 70 else text[:67] + "..."
