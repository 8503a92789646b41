"""Looking ahead can wait, and new readings cannot. Python runs one thread at a time, so these jobs leave room."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

SHARE = 0.2  # of one core


def paced(items: Iterable[T]) -> Iterator[T]:
    """The items, with a rest between them that holds the caller's work on them to SHARE."""
    worked = 0.0
    for item in items:
        time.sleep(worked / SHARE - worked)
        begun = time.thread_time()
        yield item
        worked = time.thread_time() - begun
