"""Sharing one interpreter between jobs.

Python runs one thread at a time and hands over at every query, so two busy jobs take longer together than in turn.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

SHARE = 1 / 3  # of one core

_turn = threading.Lock()


def in_turn(work: Callable[[T], None]) -> Callable[[T], None]:
    """For the jobs that new readings wait for: one runs at a time."""

    def call(argument: T) -> None:
        with _turn:
            work(argument)

    return call


def paced(items: Iterable[T]) -> Iterator[T]:
    """For work that can wait: each item comes after a rest that holds the caller to SHARE, and after those jobs."""
    worked = 0.0
    for item in items:
        time.sleep(worked / SHARE - worked)
        with _turn:
            begun = time.thread_time()
        yield item
        worked = time.thread_time() - begun
