"""Wakes the workers of this process at once. Those of other processes find out by polling."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_listeners: set[threading.Event] = set()


def notify() -> None:
    """Call after committing an event."""
    for listener in _listeners.copy():
        listener.set()


@contextmanager
def listen() -> Iterator[threading.Event]:
    listener = threading.Event()
    _listeners.add(listener)
    try:
        yield listener
    finally:
        _listeners.discard(listener)
