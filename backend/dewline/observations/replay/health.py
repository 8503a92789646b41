"""What is wrong with an import: its rejected lines, and why it may not be outdoor weather."""

import json
from dataclasses import asdict
from typing import Any, NamedTuple

from dewline.formats.cells import text_of
from dewline.formats.decoding import VALUE
from dewline.formats.detect.columns import AIR, some
from dewline.formats.plausibility import WeatherCheck
from dewline.locales import Message, message
from dewline.observations.replay.plan import Piece, Plan

MOST_REASONS = 5
_LONGEST_TEXT = 200


class Rejection(NamedTuple):
    line: int
    reason: Message
    text: str  # the raw line, or its beginning


class Health:
    """Follows a file block by block."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self.check = plan, WeatherCheck(plan.decoding.zone)
        self.reasons: list[Rejection] = []  # for the first few rejected lines
        self._last_line = b""

    def add(self, piece: Piece) -> None:
        self.check.add(piece.decoded)
        for n, reason in piece.decoded.rejected[: MOST_REASONS - len(self.reasons)]:
            self.reasons.append(Rejection(n, reason, _shown(piece.lines[n - piece.first])))
        self._last_line = next(filter(bytes.strip, reversed(piece.lines)), self._last_line)

    def warnings(self) -> list[Message]:
        found, decoding = self._plan.detected, self._plan.decoding
        read = zip(found.fields, found.roles, strict=True)
        indoor = [each.label for each, role in read if role in AIR and each.is_indoor and not decoding.names]
        is_whole = not (decoding.only or decoding.only_sensors or decoding.has(VALUE))
        doubts = self.check.warnings(is_whole=is_whole, last_line=_shown(self._last_line))
        return [message("doubt.indoor_label", labels=some(indoor)), *doubts] if indoor else doubts

    def report(self) -> str:
        """What is kept with the stream."""
        return json.dumps({"options": asdict(self._plan.options), "warnings": self.warnings(), "reasons": self.reasons})


def _shown(line: bytes) -> str:
    return "".join(each if each.isprintable() else " " for each in text_of(line[:_LONGEST_TEXT]))


def stored(report: str | None) -> tuple[list[Message], list[Rejection]]:
    """The warnings and the reasons in a stream's report. An earlier release kept none."""
    kept: dict[str, Any] = json.loads(report or "{}")
    return kept.get("warnings", []), [Rejection(*each) for each in kept.get("reasons", [])]
