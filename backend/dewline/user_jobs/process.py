"""The hub's end of a child process: start it, gather what it writes, and leave nothing of it behind."""

import os
import pickle
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dewline.assets.logs import Output
from dewline.locales import Message, message
from dewline.user_jobs.requests import Describe, Perform

if TYPE_CHECKING:  # a child process imports this module too, and is spared pydantic
    from dewline.settings import Settings

MACHINE_MIB = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2**20
# The child keeps its own time. Python's start on a busy Pi comes before that, and a job may turn the alarm off.
GRACE_SECONDS = 30
POLL_SECONDS = 0.1


def ask(request: Describe | Perform, settings: "Settings", seconds: float, output: Output) -> tuple[list[Any], int]:
    """The replies that the child gave before it ended, and its exit status, which is negative for a signal."""
    # DEWLINE_DATA makes `dewline.hours` read this hub. Each of numpy's threads would count against the memory limit.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "DEWLINE_DATA": str(settings.data.absolute())}
    with tempfile.TemporaryFile(buffering=0) as mailbox:
        pickle.dump((sys.path, request), mailbox)
        replies_start = mailbox.tell()
        mailbox.seek(0)
        memory = settings.job_memory or MACHINE_MIB // 2
        # -P keeps the working folder off the path, where a user's json.py would shadow the real one.
        command = [sys.executable, "-P", "-u", "-m", "dewline.user_jobs.child", str(mailbox.fileno()), str(memory)]
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,  # never written to: its closing tells the child that the hub has gone
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[mailbox.fileno()],
            env=environment,
            process_group=0,
        ) as child:
            try:
                status = _follow(child, time.monotonic() + seconds + GRACE_SECONDS, output)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)  # with all that the job has started
        mailbox.seek(replies_start)
        replies = []
        with suppress(
            EOFError, pickle.UnpicklingError, ImportError
        ):  # the last is for an object of the user's own class
            while True:
                replies.append(pickle.load(mailbox))
    return replies, status


def _follow(child: subprocess.Popen[bytes], deadline: float, output: Output) -> int:
    """Copy the child's output until it ends. A program that it started may hold the pipe open for longer."""
    assert child.stdout
    pipe = select.poll()
    pipe.register(child.stdout, select.POLLIN)
    while time.monotonic() < deadline:
        status = child.poll()
        data = os.read(child.stdout.fileno(), 2**20) if pipe.poll(POLL_SECONDS * 1000) else b""
        output.write(data)
        if status is not None:  # one read takes all that a pipe holds
            return status
        if not data:
            with suppress(subprocess.TimeoutExpired):
                child.wait(POLL_SECONDS)
    return -signal.SIGALRM


def explain(status: int, seconds: float) -> Message:
    """Why a child gave no reply."""
    if status == -signal.SIGALRM:
        return message("error.job.timed_out", seconds=seconds)
    if status == -signal.SIGKILL:
        return message("error.job.killed")
    if status < 0:
        return message("error.job.crashed", signal=signal.strsignal(-status))
    return message("error.job.exited", status=status)
