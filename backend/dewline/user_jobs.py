"""The jobs in the user's own files and packages. One that is broken is reported, and the rest still run."""

import hashlib
import importlib
import importlib.util
import logging
import sys
import traceback
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from dewline import dataframes
from dewline.assets import Job
from dewline.assets.jobs import in_order
from dewline.assets.runner import Deadline, reason_of
from dewline.errors import BadInput
from dewline.locales import Message, message, render

log = logging.getLogger(__name__)

IMPORT_SECONDS = 30
DEFAULT_TIMEOUT = 600


def load(sources: Iterable[str], data: Path, built_in: Sequence[Job] = ()) -> tuple[list[Job], list[Message]]:
    """The jobs of each source: a path, taken from the data folder, or the name of an installed module.

    A source is accepted whole, if it fits the built-in jobs, or else gives a message with its `name` and `reason`.
    """
    jobs: list[Job] = []
    problems = []
    for source in dict.fromkeys(sources):
        try:
            found = [each for each in _jobs_of(source, data) if each not in jobs]
            in_order([*built_in, *jobs, *found])
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a file that calls sys.exit() is broken too
            problems.append(message("risk.named", name=source, reason=_describe(error)))
            log.error("Jobs left out. %s", render(problems[-1]))
        else:
            jobs += found
    timed = (replace(each, timeout=each.timeout or DEFAULT_TIMEOUT) for each in jobs)
    return [replace(each, function=dataframes.with_folder(data, each.function)) for each in timed], problems


def _jobs_of(source: str, data: Path) -> list[Job]:
    modules: list[ModuleType] = []
    Deadline(IMPORT_SECONDS, []).call(dataframes.with_folder(data, lambda: modules.append(_import(source, data))))
    values = (each for value in vars(modules[0]).values() for each in (value if type(value) is list else [value]))
    found = list({id(each): each for each in values if isinstance(each, Job)}.values())
    if not found:
        raise BadInput("error.job.empty_file")
    return found


def _import(source: str, data: Path) -> ModuleType:
    path = data / Path(source).expanduser()
    if path.is_dir() and (path / "__init__.py").exists():
        path /= "__init__.py"
    elif not source.endswith(".py") and "/" not in source:
        return importlib.import_module(source)
    # A name of its own, so that a file called json.py does not shadow the real module.
    name = f"_dewline_jobs_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise BadInput("error.job.no_file", path=path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _describe(error: BaseException) -> Message:
    places = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    cause = reason_of(error)
    if not places:
        return cause
    return message("error.job.at_line", problem=cause, file=Path(places[0].filename).name, line=places[0].lineno)
