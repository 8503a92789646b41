"""What a port's lines show of rain, leaf wetness, wind and solar radiation, and which of its values go unread."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from dewline.formats.cells import quantity
from dewline.formats.decode.capture import PAUSE, Pair
from dewline.formats.decoding import DEFAULT_INTERVAL, Decoding, Source
from dewline.formats.labels import SKIP, is_time_label, named_role
from dewline.formats.weather.choice import Candidate, choose, context_of, is_telling, rank
from dewline.formats.weather.names import claim
from dewline.formats.weather.shape import Shape
from dewline.formats.weather.units import CHANNEL_OF, ENERGIES, Told
from dewline.formats.words import plain

MOST_UNREAD = 16
_LONGEST_UNREAD = 60
# What a line's time and its labelled values are.
Said = tuple[int, list[Pair]]


def by_position(decoding: Decoding) -> Decoding:
    """For bare values, which are what the user says that they are."""
    candidates = [Candidate("", Shape(), Told(*each)) for each in decoding.told]
    context = context_of([], [], degrees=decoding.units, is_cool=False, step=decoding.step, scale=decoding.scale)
    return replace(decoding, weather=tuple(choose(candidates, context)[0].values()))


def learn_weather(decoding: Decoding, said: Sequence[Said]) -> Decoding:
    told = {each[0]: Told(*each) for each in decoding.told}
    labels = list(dict.fromkeys(label for _, pairs in said for label, _ in pairs))
    candidates: dict[str, Candidate] = {}
    for label in labels:
        role = named_role(label, decoding.names)
        if role in CHANNEL_OF or (not role and is_telling(label) and not _is_read(label, decoding.labels)):
            candidates[label] = Candidate(label, Shape(), told[CHANNEL_OF[role]] if role else None)
    if not candidates or not decoding.reads_weather or decoding.positions:
        return decoding
    for label, value in (pair for _, pairs in said for pair in pairs if pair[0] in candidates):
        candidates[label].shape.add(value)
    gaps = [after - before for (before, _), (after, _) in pairwise(said) if after - before > PAUSE]
    step, found = median_low(gaps or [DEFAULT_INTERVAL]), list(candidates.values())
    context = context_of(labels, found, degrees=decoding.units, is_cool=decoding.cool, step=step, scale=decoding.scale)
    sources = {CHANNEL_OF[each.role]: each for each in decoding.weather}
    for source in choose(found, context)[0].values():
        known = sources.get(CHANNEL_OF[source.role])
        # Energy takes the step to convert, which a single reading does not show.
        if (not known or _corrects(source, known)) and (gaps or source.unit not in ENERGIES):
            sources[CHANNEL_OF[source.role]] = source
            decoding = replace(decoding, step=step) if source.unit in ENERGIES else decoding
    return replace(decoding, weather=tuple(sources.values()))


def _corrects(new: Source, known: Source) -> bool:
    """Every correction goes one way only, so that a stream's decoding cannot change without end."""
    if plain(new.label) != plain(known.label):
        ours, theirs = claim(plain(new.label)), claim(plain(known.label))
        return bool(ours and theirs and rank(ours) < rank(theirs))
    if (known.role, new.role) in (("rain", "rain_counter"), ("leaf_wetness", "leaf_wetness_raw")):
        return True
    return known.is_assumed and (known.unit, new.unit) in (("mm", "in"), ("m/s", "mph"))


def learn_unread(decoding: Decoding, said: Sequence[Said]) -> Decoding:
    """A label counts once it comes beside a value that is read, or twice. Any other may be noise or a greeting."""
    known = (*decoding.labels, *((plain(each.label), each.role) for each in decoding.weather))
    seen: Counter[str] = Counter()
    for _, pairs in said:
        weight = 2 if any(_is_read(label, known) for label, _ in pairs) else 1
        for label, value in pairs:
            seen[label[:_LONGEST_UNREAD]] += weight * bool(quantity(value) and label.isprintable() and plain(label))
    met = [label for label, count in seen.items() if count > 1 and not is_time_label(label)]
    unread = [label for label in dict.fromkeys((*decoding.unread, *met)) if not _is_read(label, known)]
    return replace(decoding, unread=tuple(unread[:MOST_UNREAD]))


def _is_read(label: str, known: Sequence[tuple[str, str]]) -> bool:
    return dict(known).get(plain(label), SKIP) != SKIP
