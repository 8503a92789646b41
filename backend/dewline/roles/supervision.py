"""Running roles as threads of one process, until a signal comes."""

import gc
import signal
import threading
import time
from collections.abc import Callable, Mapping

from dewline.errors import Failure
from dewline.roles.watchdog import Watchdog
from dewline_edge.spool import SpoolError

# A role works until the event is set.
Role = Callable[[threading.Event], None]

STOP_SECONDS = 4.0


def supervise(roles: Mapping[str, Role]) -> None:
    """If one role ends, all do, so that the service manager restarts them."""
    stop = threading.Event()
    watchdog = Watchdog(stop)
    failures: list[Exception] = []

    def play(role: Role, pulse: threading.Event) -> None:
        try:
            role(pulse)
        except Exception as error:
            failures.append(Failure(str(error)) if isinstance(error, SpoolError) else error)
        finally:
            stop.set()

    threads = [
        threading.Thread(target=play, args=(role, watchdog.watch(name)), name=name, daemon=True)
        for name, role in roles.items()
    ]
    # What start-up loaded stays for good. Without this, each full collection walks it all and stalls a request.
    gc.freeze()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for thread in threads:
            thread.start()
        watchdog.run()
    except KeyboardInterrupt:
        stop.set()
    finally:
        signal.signal(signal.SIGTERM, previous)
    deadline = time.monotonic() + STOP_SECONDS
    for thread in filter(threading.Thread.is_alive, threads):
        thread.join(deadline - time.monotonic())
    if failures:
        raise failures[0]
