"""The process in which a user's code runs. `process.ask` starts it with a file that holds one request."""

import faulthandler
import hashlib
import importlib
import importlib.util
import logging
import os
import pickle
import resource
import signal
import sys
import threading
import time
import traceback
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from types import ModuleType

from dewline.assets import Job, Skip, logs
from dewline.assets.rules import Outcome
from dewline.assets.runner import Runner, reason_of, traceback_of
from dewline.assets.store import Store
from dewline.db import database
from dewline.errors import BadInput, NotFound
from dewline.locales import Message, message
from dewline.user_jobs.requests import Definition, Describe, Perform


def main(descriptor: int, memory: int) -> None:
    _confine(memory)
    logging.basicConfig(level=logging.INFO, format=logs.FORMAT)
    with open(descriptor, "r+b") as mailbox:
        sys.path[:], request = pickle.load(mailbox)
        if isinstance(request, Perform):
            pickle.dump(_perform(request, memory), mailbox)
            return
        for source in request.sources:
            pickle.dump(_describe(source, request), mailbox)
            mailbox.flush()


def _confine(memory: int) -> None:
    """Bound the process in memory, in time, and by the hub's own life."""
    with suppress(ValueError, OSError):  # the limit may be lower already
        resource.setrlimit(resource.RLIMIT_DATA, (memory * 2**20, memory * 2**20))
    with suppress(OSError):  # if the machine runs out all the same, Linux is to kill this process first
        Path("/proc/self/oom_score_adj").write_text("1000")
    os.nice(10)
    # A crash prints where it happened. So does the alarm, which then kills the process, even inside a C library.
    faulthandler.enable()
    faulthandler.register(signal.SIGALRM, chain=True)
    threading.Thread(target=_end_with_hub, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def _end_with_hub(pipe: int) -> None:
    os.read(pipe, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _describe(source: str, request: Describe) -> list[Definition] | Message:
    try:
        found = _jobs_of(source, request)
    except BaseException as error:  # a file that calls sys.exit() is broken too
        return _with_place(error)
    return [
        Definition(id(job), job.function.__doc__ or "", {k: v for k, v in vars(job).items() if k != "function"})
        for job in found
    ]


def _perform(request: Perform, memory: int) -> tuple[Outcome, Message]:
    try:
        jobs = {job.name: job for job in _jobs_of(request.source, request)}
        if request.job not in jobs:
            raise NotFound("error.job.gone", job=request.job, source=request.source)
        store = Store(request.data / database.FILE_NAME, UTC, lambda: time.time() + request.clock_offset)
        signal.setitimer(signal.ITIMER_REAL, request.timeout)
        with closing(store):
            Runner(replace(jobs[request.job], timeout=None), store).perform(request.claim, logs.Output())
    except Skip as skip:
        return "skipped", reason_of(skip)
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # frees what a runaway job has filled the memory with
        os.write(2, traceback_of(error).encode(errors="replace"))
        return "failed", message("error.job.memory", most=memory) if isinstance(error, MemoryError) else reason_of(
            error
        )
    return "success", {}


def _jobs_of(source: str, request: Describe | Perform) -> list[Job]:
    signal.setitimer(signal.ITIMER_REAL, request.import_seconds)
    module = _import(source, request.data)
    values = (each for value in vars(module).values() for each in (value if type(value) is list else [value]))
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


def _with_place(error: BaseException) -> Message:
    places = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    cause = reason_of(error)
    if not places:
        return cause
    return message("error.job.at_line", problem=cause, file=Path(places[0].filename).name, line=places[0].lineno)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
    # A thread that the job left running must not keep the process alive, but its open files must be flushed.
    signal.setitimer(signal.ITIMER_REAL, 2)
    faulthandler.unregister(signal.SIGALRM)
