"""Levels, and the sentences that explain them."""

from collections.abc import Iterable
from typing import Any, Literal

from dewline.locales import Message, message

Level = Literal["low", "unknown", "moderate", "high"]
# Not knowing is worse than low, and no reason to hide a level that is known to be higher.
RANK: dict[Level, int] = {"low": 0, "unknown": 1, "moderate": 2, "high": 3}


def worst(levels: Iterable[Level]) -> Level:
    return max(levels, key=RANK.__getitem__, default="unknown")


def joined(*parts: Any) -> Message:
    """Several sentences as one."""
    return message("risk.joined", parts=list(parts))


def figure(number: Message | float, at_least: bool) -> Message | float:
    """A total for a sentence. One that has gaps in it says so."""
    return message("risk.at_least", number=number) if at_least else number


def word(level: Level) -> Message:
    return message(f"risk.level.{level}")
