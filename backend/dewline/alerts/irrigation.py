"""The condition of the alert that a field needs water."""

from sqlite3 import Connection

from dewline.agronomy.crops import Crops
from dewline.agronomy.models import Level
from dewline.ahead import water
from dewline.fields import Field
from dewline.locales import Message


def judge(
    connection: Connection, field: Field, crops: Crops, now: int, *, is_heard: bool, is_open: bool
) -> tuple[Level, list[Message]] | None:
    """None for a field whose water is not watched.

    There is one raised level, so a dry spell is told of once, and the alert's words follow the advice.
    """
    if (advice := water.of_field(connection, field, crops, now)) is None:
        return None
    details = [advice.action, advice.reason, *advice.notes]
    if not is_heard:  # the balance comes from a file, or is stale
        return "unknown", details if advice.stale else []
    if advice.verdict == "check":
        return "moderate", details
    if advice.level in ("low", "unknown"):
        return advice.level, details
    # Rain that is only forecast opens no alert, and clears none.
    return "low" if advice.verdict == "wait" and not is_open else "moderate", details
