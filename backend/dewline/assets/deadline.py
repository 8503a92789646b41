"""The time limit of a job that runs in the engine's own process. A hub runs its user's jobs in another."""

import ctypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from dewline.errors import Failure

# A thread stuck in a system call cannot be ended, so only this many are left behind for each job.
MAX_ABANDONED = 3
UNWIND_SECONDS = 0.2


class _Abandoned(BaseException):
    """Raised inside a late run. Not an Exception, so that the job's own handlers let it through."""


class Deadline:
    """A time limit on the monotonic clock. Threads that outlast it are added to `abandoned`."""

    def __init__(self, timeout: float | None, abandoned: list[threading.Thread]) -> None:
        self._timeout = timeout
        self._started = time.monotonic()
        self._abandoned = abandoned

    def call(self, function: Callable[[], object], interrupt: Callable[[], None] = lambda: None) -> None:
        """Call the function: in this thread if there is no limit, else in one that can be left behind."""
        if self._timeout is None:
            function()
            return
        self._abandoned[:] = [thread for thread in self._abandoned if thread.is_alive()]
        if len(self._abandoned) >= MAX_ABANDONED:
            raise Failure("error.job.hanging", count=MAX_ABANDONED)
        raised: list[BaseException] = []
        # Under the lock, either the thread ends or it is abandoned. So `_Abandoned` never arrives outside `suppress`.
        deciding, ended = threading.Lock(), threading.Event()

        def target() -> None:
            with suppress(_Abandoned):  # it may arrive while another error is being handled
                try:
                    function()
                except BaseException as error:
                    raised.append(error)
                with deciding:
                    ended.set()

        thread = threading.Thread(target=target, daemon=True)
        thread.start()
        try:
            thread.join(self._started + self._timeout - time.monotonic())
        finally:
            with deciding:
                if late := not ended.is_set():
                    # Without this an endless loop would keep a core busy until the next restart.
                    ident = ctypes.c_ulong(thread.ident or 0)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(_Abandoned))
            if late:
                interrupt()
                thread.join(UNWIND_SECONDS)
                self._abandoned.append(thread)
        if late:
            raise Failure("error.job.timed_out", seconds=self._timeout)
        if raised:
            raise raised[0]
