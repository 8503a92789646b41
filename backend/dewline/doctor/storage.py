"""The doctor's checks of the database and its backups."""

import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from dewline import times
from dewline.db import Database, backup, damage, database, holdings, loss
from dewline.doctor.connections import Check
from dewline.health import LARGE_WAL, MEGABYTE
from dewline.locales import render
from dewline.observations import damaged_blocks
from dewline.settings import Settings


def database_file(settings: Settings, now: int) -> Iterator[Check]:
    path = settings.data / database.FILE_NAME
    is_empty = database.is_empty(path)
    if loss.noticed(path) is not None or (is_empty and loss.is_expected(path, backup.folder_of(settings))):
        text = f"The database was lost: {path} was found empty or missing."
        yield Check("database", "problem", text, render(backup.remedy_for_loss(settings)))
        return
    if is_empty:
        yield Check("database", "skipped", f"There is none in {settings.data} yet.")
        return
    with closing(sqlite3.connect(path, database.BUSY_SECONDS)) as connection:
        problem = damage.in_structure(connection)
        blocks = [] if problem else damage.in_blocks(connection)
    if problem:
        best = shlex.quote(str(backup.best(settings) or "FILE"))
        fix = f"Stop Dewline and run `dewline restore {best}`. The card may be wearing out."
        yield Check("database", "problem", f"{path} is damaged: {problem}.", fix)
        return
    if count := sum(last - first + 1 for _, first, last in blocks):
        fix = "`dewline rebuild` sets them aside, or takes them from a backup. The card may be wearing out."
        yield Check("database", "problem", f"{path} is damaged: {count:,} raw lines fail their checksum.", fix)
        return
    with Database(path) as db, db.read() as connection:
        warnings = [
            Check("database", "warning", render(each.message)) for each in damaged_blocks.findings(connection, now)
        ]
        wal = path.with_name(f"{path.name}-wal").stat().st_size
    if wal > LARGE_WAL:
        fix = "Close any other program that has the database open, then restart Dewline."
        warnings.append(Check("database", "warning", f"Its write-ahead log has grown to {wal // MEGABYTE:,} MiB.", fix))
    yield from warnings or [Check("database", "ok", f"{path} is sound ({path.stat().st_size / MEGABYTE:,.1f} MiB).")]


def backups(settings: Settings, now: int) -> Iterator[Check]:
    folder, keep = backup.folder_of(settings), settings.backup.keep
    if not keep:
        yield Check("backups", "skipped", "Nightly backups are off, as backup.keep is 0.")
        return
    if not folder.parent.is_dir():
        yield Check("backups", "warning", f"{folder.parent} is missing.", "Mount the drive, or correct backup.folder.")
        return
    if not (found := backup.nightly_backups(folder)):
        yield Check("backups", "skipped", f"There is no nightly backup in {folder} yet.")
        return
    # One that a wrong clock dated ahead says nothing of last night.
    newest = max((path for path in found if path <= backup.nightly_path(folder, now + times.DAY)), default=found[0])
    if newest < backup.nightly_path(folder, now - 2 * times.DAY):
        fix = "`dewline jobs why backup` says why. `dewline backup` makes one now."
        yield Check("backups", "warning", f"The newest, {newest}, is over two days old.", fix)
    else:
        yield Check("backups", "ok", f"The newest is {newest}.")
    for path in holdings.irreplaceable(found[:-keep], found[-keep:]):
        text = f"{path} is kept longer, since it holds lines, fields or records that the newer ones lack."
        yield Check("backups", "warning", text, "Restore it if they were lost, or delete it if you removed them.")
