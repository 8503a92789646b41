"""Uploaded files, from their arrival to the end of their import. They do not outlast the process."""

import logging
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal

from dewline.errors import Failure
from dewline.hub import Hub
from dewline.locales import Message, message
from dewline.observations.replay.importing import Importer, Summary
from dewline.observations.replay.plan import Plan
from dewline.web.problems import Refusal

log = logging.getLogger(__name__)

MOST_BYTES = 64 * 2**20
MOST_UNPACKED_BYTES = 256 * 2**20
KEPT = 4

State = Literal["uploaded", "storing", "deriving", "done", "failed"]


@dataclass
class Upload:
    id: str
    name: str  # the caller's, so only ever shown
    path: Path
    size: int
    state: State = "uploaded"
    done: int = 0
    total: int = 0
    summaries: list[Summary] = field(default_factory=list)
    error: Message | None = None


class Uploads:
    def __init__(self, hub: Hub) -> None:
        self._folder = hub.settings.data / "uploads"
        self._kept: dict[str, Upload] = {}
        self._lock = threading.Lock()
        self._busy = threading.Lock()

    def add(self, name: str, content: IO[bytes]) -> Upload:
        """The oldest upload makes way when there are too many, and so does whatever an earlier process left."""
        with self._lock:
            idle = [key for key, each in self._kept.items() if each.state not in ("storing", "deriving")]
            if len(self._kept) >= KEPT:
                del self._kept[idle[0]]
            self._folder.mkdir(exist_ok=True)
            for path in self._folder.iterdir():
                if path.name not in self._kept:
                    path.unlink(missing_ok=True)
            path = self._folder / secrets.token_hex(12)
            try:
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)
            except BaseException:
                path.unlink()
                raise
            upload = self._kept[path.name] = Upload(path.name, name, path, path.stat().st_size)
            return upload

    def get(self, key: str) -> Upload:
        if upload := self._kept.get(key):
            return upload
        raise Refusal(404, "upload_gone")

    def plan(self, upload: Upload, importer: Importer) -> list[Plan]:
        if not upload.path.exists():
            raise Refusal(404, "upload_gone")
        return importer.plan(upload.path, upload.name, MOST_UNPACKED_BYTES, asks=True)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Let one import, reread or undo run at a time, as each is planned on what is stored."""
        with self._busy:
            if any(each.state == "storing" for each in list(self._kept.values())):
                raise Refusal(409, "importing")
            yield

    def start(self, upload: Upload, importer: Importer) -> None:
        with self.alone():
            if upload.state not in ("uploaded", "failed"):
                raise Refusal(409, "imported")
            plans = self.plan(upload, importer)
            upload.state, upload.error, upload.summaries = "storing", None, []
            upload.done, upload.total = 0, sum(plan.detected.lines for plan in plans)
        # It must not delay a stop. Importing the file again finishes an import that was cut short.
        threading.Thread(target=self._import, args=(upload, importer, plans), name="import", daemon=True).start()

    def _import(self, upload: Upload, importer: Importer, plans: list[Plan]) -> None:
        def progress(done: int) -> None:
            upload.done = done + sum(summary.lines for summary in upload.summaries)

        try:
            for plan in plans:
                upload.summaries.append(importer.store(plan, progress))
            upload.state = "deriving"
            importer.finish()
            upload.path.unlink()
            upload.state = "done"
        except Exception as error:
            expected = isinstance(error, Failure | sqlite3.Error | OSError)
            log.error("The import of %r failed: %s", upload.name, error, exc_info=not expected)
            upload.error, upload.state = error.message if isinstance(error, Failure) else message(str(error)), "failed"
