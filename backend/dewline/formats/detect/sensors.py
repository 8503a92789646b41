"""Files that hold several sensors, or one value to a line: which sensors there are, and which to read.

    A row for each sensor   21:00:01,Nexus-TH,41,14.0,84
    A row for each value    sensor.garden_temperature,14.0,21:00:01

Some columns are keys, whose values together name a sensor. In the second form a value's name may hold a place too.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, NoReturn

from dewline.channels import CHANNELS
from dewline.errors import BadInput
from dewline.formats.cells import BLANKS, is_missing, quantity, quoted
from dewline.formats.decode.files import read_drafts
from dewline.formats.decode.sensors import sensor_name
from dewline.formats.decode.table import Table
from dewline.formats.decoding import NAME, SENSOR, UNIT, VALUE, Column
from dewline.formats.detect.columns import AIR, Field, assign, column_needs, is_indoor, listed, some
from dewline.formats.detect.makers import UNREAD, maker_of
from dewline.formats.detect.roles import SAMPLE_LINES, Detected, with_labels
from dewline.formats.glossary import translated
from dewline.formats.labels import SKIP, Names, channel_of, meaning, named_role, station_ids
from dewline.formats.options import Need, Sensor
from dewline.formats.stamps import read_any_stamp
from dewline.formats.synonyms import KIND, STATIONS
from dewline.formats.weather.names import claim, is_known
from dewline.formats.words import plain
from dewline.locales import Message, message

Blocks = Callable[[], Iterator[Sequence[bytes]]]

# A key's label is made of these words alone.
_KEYS = (
    "sensor sensors capteur sensore probe sonda fuhler id uid uuid eui dev name nome nombre nom friendly model channel "
    "canal kanal mac address addr serial topic entity room place lugar local ort standort host"
)
_KEY_WORDS = {*STATIONS, *_KEYS.split()}
_VALUE_LABELS = {"value", "val", "state", "reading", "valor", "valeur", "valore", "wert", "messwert", "mean", "leitura"}
_UNIT_LABELS = {"unit", "units", "unit of measurement", "unidade", "unidad", "unite", "einheit", "uom"}
_NO_PLACE = {"sensor", "sensors", "state"}
_OUTDOORS = "outdoor"  # the place of values that name none
_MOST_KEYS = 9
_MOST_SERIES = 5000
_LONGEST_TURN = 8  # sensors that take turns under a label that is no key's


@dataclass
class _Series:
    """The lines that have the same keys."""

    lines: int = 0
    values: list[dict[str, str]] = field(default_factory=list)  # the first few, by role
    sample: list[bytes] = field(default_factory=list)


class _Name(NamedTuple):
    """The name of a line's one value."""

    label: str
    sensor: str  # by its keys
    place: str
    meant: str  # the label without its place
    series: _Series

    @property
    def owner(self) -> str:
        return sensor_name([self.sensor, self.place])


def is_value_label(label: str) -> bool:
    return plain(label) in _VALUE_LABELS


def may_name_a_value(lines: Sequence[bytes]) -> bool:
    """A quick look, which rules out most files."""
    return not _VALUE_LABELS.isdisjoint(re.findall("[a-z]+", b" ".join(lines[:50]).decode("latin-1").lower()))


def value_position(fields: Sequence[Field]) -> int | None:
    """Where the value is, if each line has just one and names it."""
    if any(each.channel in AIR and each.numbers for each in fields):
        return None
    has_names = any(map(_is_text, fields))
    return next((i for i, each in enumerate(fields) if has_names and is_value_label(each.label)), None)


def choose_sensor(
    found: Detected, blocks: Blocks, wanted: str | None, station: str, guess: Callable[[list[bytes]], Detected]
) -> Detected:
    """Reads the whole file, if its first lines have keys. `guess` works out again how to read some of its lines."""
    value = None if found.decoding.positions else value_position(found.fields)
    if value is not None and found.roles[value] != SKIP:  # the user has said what every line's value is
        value = None
    keys = _keys(found, value)[:_MOST_KEYS]
    series = _survey(found, keys, value, blocks, station) if keys else {}
    if not series:
        return found if not wanted else _refuse(wanted, [])
    if value is not None:
        return _long_form(found, keys, value, series, wanted, station)
    named = {sensor_name(texts): each for texts, each in series.items() if each.values}
    sensors = [_listed(name, each.lines, each.values) for name, each in named.items() if name]
    if len(named) < 2 and not wanted:
        return found
    if not (chosen := _chosen(sensors, wanted, station)):
        return _asking(found, sensors)
    # Other sensors' lines may have other labels, so only the chosen ones say which value is which.
    preamble = list(islice(next(blocks()), found.decoding.preamble))
    key_labels = [plain(found.fields[position].label) for position in keys]
    found = guess(preamble + [line for name in chosen for line in named[name].sample[: SAMPLE_LINES // len(chosen)]])
    labels = [plain(each.label) for each in found.fields]
    if found.decoding.payload != "table":
        keys = [labels.index(label) for label in key_labels if label in labels]
    found = _with_roles(found, {position: f"{SENSOR}{n}" for n, position in enumerate(keys)})
    return found._replace(
        decoding=replace(found.decoding, only_sensors=tuple(chosen)), sensors=tuple(sensors), chosen=tuple(chosen)
    )


def _keys(found: Detected, value: int | None) -> list[int]:
    maker = maker_of([each.label for each in found.fields])
    keys: list[int] = []
    for position, (each, role) in enumerate(zip(found.fields, found.roles, strict=True)):
        words, cells = plain(each.label).split(), [cell for cell in each.cells if not is_missing(cell)]
        is_free = (role == SKIP or (role == "station" and value is not None)) and position != value
        if not is_free or each.meant == UNREAD or named_role(each.label, found.decoding.names):
            continue
        # A row's number or a message's id is new on every line.
        repeats = 2 * len(set(cells)) <= len(cells) or (_is_text(each) and len(cells) < 20)
        is_called_key = bool(words) and _KEY_WORDS.issuperset(words) and repeats
        is_tag = value is not None and _is_text(each) and (repeats or not keys)
        is_tag = is_tag and (plain(each.label) in _UNIT_LABELS or all(KIND.get(word) != "other" for word in words))
        if (
            plain(each.label) in maker.sensor_keys
            or is_called_key
            or is_tag
            or (_is_text(each) and _takes_turns(cells))
        ):
            keys.append(position)
    return keys


def _is_text(each: Field) -> bool:
    cells = [cell for cell in each.cells[:50] if not is_missing(cell)]
    return 2 * sum(not (quantity(cell) or read_any_stamp(cell)) for cell in cells) > len(cells)


def _takes_turns(cells: list[str]) -> bool:
    for turn in range(2, min(_LONGEST_TURN, len(cells) // 3) + 1):
        rounds = [cells[start : start + turn] for start in range(len(cells) - turn + 1)]
        if len(set(cells)) == turn and 10 * sum(len(set(each)) == turn for each in rounds) >= 8 * len(rounds):
            return True
    return False


def _survey(
    found: Detected, keys: list[int], value: int | None, blocks: Blocks, station: str
) -> dict[tuple[str, ...], _Series]:
    """By the values of the keys. In a file of several stations, it is only this station's lines."""
    key_roles = [f"{SENSOR}{n}" for n in range(len(keys))]
    roles = dict(zip(keys, key_roles, strict=True))
    # Each label that could be a channel is followed, as one sensor's temperature may not be labelled like another's.
    channels = {f"?{i}": channel for i, each in enumerate(found.fields) if (channel := _channel(each.meant))}
    channels = {role: channel for role, channel in channels.items() if found.roles[int(role[1:])] == SKIP}
    roles |= {int(role[1:]): role for role in channels} if value is None else {value: VALUE}
    channels |= {role: channel_of(role) for role in found.roles if channel_of(role) in CHANNELS} | {VALUE: VALUE}
    decoding = _with_roles(found, roles).decoding
    stations: dict[str, dict[tuple[str, ...], _Series]] = {}
    table, first, count = Table(decoding, None), 1, 0
    seen: set[bytes] = set()
    for lines in blocks():
        marks = _marks(found, keys, lines) if count <= 1 else None
        is_same_sensor = count == 1 and marks is not None and marks <= seen
        seen |= marks or set()
        for draft, _ in () if is_same_sensor else read_drafts(decoding, table, lines, first):
            values = {
                channels[role]: text for role, text in draft.fields.items() if role in channels and quantity(text)
            }
            owner = draft.fields.get("station", "").strip()
            texts = tuple(draft.fields.get(role, "").strip() for role in key_roles)
            is_known_series = texts in stations.get(owner, ())
            if not values or (not is_known_series and (count := count + 1) > _MOST_SERIES):
                continue
            series = stations.setdefault(owner, {}).setdefault(texts, _Series())
            series.lines += 1
            series.values += [values] if len(series.values) < 5 else []
            if value is None and len(series.sample) < SAMPLE_LINES // (1 + count // 100):
                series.sample += lines[draft.n - first :][: draft.lines]
        first += len(lines)
    ours = (each for name, each in stations.items() if len(stations) == 1 or station in station_ids(name))
    return next(ours, {})


def _marks(found: Detected, keys: list[int], lines: Sequence[bytes]) -> set[bytes] | None:
    """The keys as written, found without decoding, so that a long file of one sensor is passed over quickly."""
    decoding, text = found.decoding, b"\n".join(lines)
    if decoding.payload == "json":
        names = [re.escape(found.fields[position].label.encode()) for position in keys]
        marks = [set(re.findall(rb'"%s" ?:[^,}]*' % name, text)) for name in names]
        return set().union(*marks) if all(marks) else None
    if decoding.payload != "table" or decoding.prefix or decoding.delimiter == BLANKS or b'"' in text:
        return None
    rows = (line.split(decoding.delimiter.encode()) for line in lines)
    return {b",".join([cells[position] for position in keys]) for cells in rows if len(cells) > keys[-1]}


def _long_form(
    found: Detected,
    keys: list[int],
    value: int,
    series: dict[tuple[str, ...], _Series],
    wanted: str | None,
    station: str,
) -> Detected:
    """The key that names the most channels is taken for the name of each line's value."""
    given = found.decoding.names
    written = [{texts[n] for texts in series} for n in range(len(keys))]
    naming = [len({_channel(_split(text)[1]) or named_role(text, given) for text in each} - {None}) for each in written]
    name = max(range(len(keys)), key=lambda n: (naming[n], len(written[n])))
    labels = [plain(found.fields[position].label) for position in keys]
    units = [n for n in range(len(keys)) if n != name and (labels[n] in _UNIT_LABELS or written[n] & {"°C", "°F"})][:1]
    tags = [n for n in range(len(keys)) if n not in (name, *units) and len(written[n]) > 1]
    names = []
    for texts, each in series.items():
        unit = " ".join(texts[n] for n in units)
        place, meant = _split(texts[name])
        sensor = sensor_name(texts[n] for n in tags)
        names.append(_Name(f"{texts[name]} {unit}".strip(), sensor, place, f"{meant} {unit}".strip(), each))

    sensors, read = _places(names, given, wanted, station)
    if not read:
        return _asking(found, sensors)
    _refuse_alike(read, names)
    fields = [Field(x.label, x.meant, [each[VALUE] for each in x.series.values]) for x in _distinct(read)]
    assignment = assign(fields, tuple(each for each in given if each[1] != "time"))
    roles = {keys[name]: NAME, value: VALUE} | {keys[n]: UNIT for n in units} | {keys[n]: f"{SENSOR}{n}" for n in tags}
    decoding = replace(
        with_labels(_with_roles(found, roles).decoding, fields, assignment.roles),
        only_sensors=tuple(dict.fromkeys(each.sensor for each in read)) if tags else (),
        on_change=maker_of([each.label for each in found.fields]).on_change,
    )
    used = {each.label for each, role in zip(fields, assignment.roles, strict=True) if role != SKIP}
    return found._replace(
        decoding=decoding,
        needs=column_needs(fields, assignment, is_told=bool(given)),
        unused=tuple(each.label for each in _distinct(names) if each.label not in used),
        fields=fields,
        roles=assignment.roles,
        columns=listed(fields, assignment.roles, is_table=False),
        sensors=tuple(sensors) if len(sensors) > 1 else (),
        chosen=tuple(dict.fromkeys(each.owner for each in read if each.owner)),
        notes=assignment.notes,
    )


def _places(names: list[_Name], given: Names, wanted: str | None, station: str) -> tuple[list[Sensor], list[_Name]]:
    """The places that have some channel, and the names to read: none if the user has yet to choose."""
    places: dict[str, list[_Name]] = {}
    common = []  # such as plain `rain`, among `garden_temperature` and `shed_temperature`
    for each in names:
        channel = named_role(each.label, given) or _channel(each.meant)
        place = each.owner
        if channel not in (None, SKIP) and (place or channel in AIR):
            places.setdefault(place or _OUTDOORS, []).append(each)
        elif not place:
            common.append(each)
    sensors = [
        _listed(
            place,
            sum(each.series.lines for each in own),
            [{named_role(x.label, given) or _channel(x.meant) or "": x.series.values[0][VALUE]} for x in own],
        )
        for place, own in places.items()
    ]
    told = [each for each in names if named_role(each.label, given) not in (None, SKIP)]
    if len(places) < 2 and not wanted:
        return sensors, [each for own in places.values() for each in own] + common or names
    chosen = _chosen(sensors, wanted, station)
    if not chosen and not told and len(outdoors := [place for place in places if not is_indoor(place)]) == 1:
        chosen = outdoors
    if not chosen and any(named_role(x.label, given) in AIR for x in told) and len({x.sensor for x in told}) == 1:
        chosen = [place for place, own in places.items() if any(each in told for each in own)]
    return sensors, [each for place in chosen for each in places[place]] + common * bool(chosen)


def _refuse_alike(read: list[_Name], names: list[_Name]) -> None:
    """Decoding knows a name by its plain words, which are the same for two places written in another alphabet."""
    owners = {(each.sensor, plain(each.label)): each for each in read}
    for each in names:
        other = owners.get((each.sensor, plain(each.label)))
        if other and each.place.casefold() != other.place.casefold():
            raise BadInput("replay.sections", label=quoted(each.meant), headings=some([other.place, each.place]))


def _distinct(names: list[_Name]) -> list[_Name]:
    return list({plain(each.label): each for each in names}.values())


def _split(name: str) -> tuple[str, str]:
    """`sensor.garden_air_temperature` is of the place `garden`, and means `air temperature`."""
    place, meant = [], []
    for token in re.findall(r"[^\s_./:-]+", name):
        words = plain(translated(token)).split()
        known = [word in KIND or is_known(word) or bool(claim(word)) for word in words if not word.isdigit()]
        if token.lower() in _NO_PLACE:
            continue
        if not known or not all(known) or is_indoor(" ".join(words)):
            place.append(token)
        if any(known) and (all(known) or _channel(token)):
            meant.append(token)
    meaning_of = translated(" ".join(meant))
    return ("_".join(place), meaning_of) if _channel(meaning_of) else ("", translated(name))


def _channel(label: str) -> str | None:
    if weather := claim(plain(label)):
        return weather.channel
    found = meaning(label)
    return channel_of(found.role) if found and found.role != "station" else None


def _listed(name: str, lines: int, values: list[dict[str, str]]) -> Sensor:
    first = {channel: text.strip()[:20] for each in reversed(values) for channel, text in each.items()}
    return Sensor(name, lines, {channel: first[channel] for channel in CHANNELS if channel in first})


def _chosen(sensors: list[Sensor], wanted: str | None, station: str) -> list[str]:
    """Each part of `wanted` is a sensor's name, or enough words of one. A station may be named after its sensor."""
    if not wanted:
        return [each.name for each in sensors if station in station_ids(each.name)][:1]
    chosen = []
    for part in wanted.split(","):
        words = set(plain(part).split())
        matches = [each.name for each in sensors if each.name.casefold() == part.strip().casefold()]
        matches = matches or [each.name for each in sensors if words and words <= set(plain(each.name).split())]
        chosen += matches if len(matches) == 1 else _refuse(part, sensors)
    return list(dict.fromkeys(chosen))


def _refuse(wanted: str, sensors: list[Sensor]) -> NoReturn:
    key = "replay.sensor.unknown" if sensors else "replay.sensor.none"
    raise BadInput(key, sensor=quoted(wanted), sensors=some([each.name for each in sensors]))


def _asking(found: Detected, sensors: list[Sensor]) -> Detected:
    sensors = sorted(sensors, key=lambda each: -each.lines)

    def shown(sensor: Sensor) -> Message:
        values = [
            message("need.sensor_value", channel=message(f"channel.{c}"), value=x) for c, x in sensor.first.items()
        ]
        return message("need.column", label=quoted(sensor.name), values=values[:3])

    said = [*map(shown, sensors[:12]), *[message("need.more")] * (len(sensors) > 12)]
    need = Need("sensor", message("need.sensor", sensors=said), "NAME", tuple(each.name for each in sensors))
    return found._replace(needs=[need], sensors=tuple(sensors))


def _with_roles(found: Detected, roles: dict[int, str]) -> Detected:
    """With these fields, by position, given these roles instead."""
    decoding = found.decoding
    if decoding.payload == "table":
        kept = [column for column in decoding.columns if column.position not in roles]
        more = [Column(position, found.fields[position].label, role, None) for position, role in roles.items()]
        decoding = replace(decoding, columns=tuple(sorted(kept + more)))
    else:
        labels = dict(decoding.labels) | {plain(found.fields[position].label): role for position, role in roles.items()}
        decoding = replace(decoding, labels=tuple(labels.items()))
    taken = {found.fields[position].label for position in roles}
    return found._replace(
        decoding=decoding,
        roles=[roles.get(position, role) for position, role in enumerate(found.roles)],
        unused=tuple(label for label in found.unused if label not in taken),
    )
