"""What each backup holds, so that the right one is offered and the only copy of something is never deleted."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

# Old backups that outstay `backup.keep` because they hold what the newer ones lack. More could fill the card.
MOST_SPARED = 3

_QUERY = """SELECT station || '/' || key, lines FROM streams
    UNION ALL SELECT 'records', count(*) FROM records
    UNION ALL SELECT 'fields', count(*) FROM fields"""


def open_backup(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


def of(path: Path) -> Counter[str]:
    """How many lines of each stream, records and fields a database has. One that cannot be read has none."""
    with suppress(sqlite3.Error), closing(open_backup(path)) as db:
        return Counter(dict(db.execute(_QUERY)))
    return Counter()


def irreplaceable(old: Sequence[Path], staying: Iterable[Path]) -> list[Path]:
    """The fewest of the `old` backups, which are given oldest first, that hold all that the `staying` ones lack."""
    held: Counter[str] = Counter()
    for path in staying:
        held |= of(path)
    candidates = {path: of(path) for path in reversed(old)}
    spared: list[Path] = []
    while candidates and len(spared) < MOST_SPARED:
        best = max(candidates, key=lambda path: (candidates[path] - held).total())
        if not candidates[best] - held:
            break
        held |= candidates.pop(best)
        spared.append(best)
    return spared


def fullest(backups: Sequence[Path]) -> Path | None:
    """Of backups given oldest first, the newest of those that hold the most."""
    sizes = {path: size for path in reversed(backups) if (size := of(path).total())}
    return max(sizes, key=sizes.__getitem__, default=None)
