"""The `crops` job: a changed crop file changes the risk of every field of that crop."""

import sqlite3

from dewline import changes, fields, stores
from dewline.agronomy.crops import Crops
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.fields import risk


def watch(db: Database, crops: Crops, run: Run) -> None:
    """Have the risk worked out again for the fields whose crop file has changed."""
    changed = edited(db, crops)
    if not changed:
        raise Skip("no crop file changed")
    run.on_commit(lambda connection: announce(connection, changed))


def announce_edits(db: Database, crops: Crops) -> bool:
    """Do the same at once, for a command that should not wait for the job. Says whether any file has changed."""
    if changed := edited(db, crops):
        with db.write() as connection:
            announce(connection, changed)
    return bool(changed)


def edited(db: Database, crops: Crops) -> dict[str, str]:
    """The crops in use whose files are not as last seen, with their fingerprints."""
    with db.read() as connection:
        known = risk.crop_versions(connection)
    return {name: fingerprint for name in known if (fingerprint := crops.fingerprint(name)) != known[name]}


def announce(connection: sqlite3.Connection, changed: dict[str, str]) -> None:
    if not changed:
        return
    # A crop that was never seen has no risk from an older file to replace.
    redo = {name for name, seen in risk.crop_versions(connection).items() if seen and seen != changed.get(name, seen)}
    for name, fingerprint in changed.items():
        risk.set_crop_version(connection, name, fingerprint)
    affected = [Change(field.station, field=field.id) for field in fields.every(connection) if field.crop in redo]
    changes.announce(connection, stores.records, affected)
