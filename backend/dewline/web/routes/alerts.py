"""Alerts, and quietening them."""

from typing import Literal

from pydantic import Field

from dewline.agronomy.models import Level
from dewline.alerts import operations
from dewline.alerts.state import Kind
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Number, Offset, Page, Reply, Time, Worded

routes = Routes("Alerts")


class Alert(Reply):
    id: int
    kind: Kind
    station: str | None
    field: str | None
    level: Level = Field(description="The level that the alert holds.")
    current: Level = Field(description="The level as last seen, which may be lower or unknown.")
    title: Worded
    lines: list[Worded]
    page: str = Field(description="The dashboard's page for it.")
    since: Time
    closed: Time | None
    cleared: bool = Field(description="It closed because the trouble was over, and not just as its field ended, say.")
    acknowledged: Time | None
    snoozed_until: Time | None


class Snooze(Body):
    hours: float = Field(ge=0, le=operations.LONGEST_SNOOZE, description="0 ends a snooze.")


@routes.get("/api/v1/alerts")
def list_alerts(
    call: Call, state: Literal["open", "closed"] = "open", offset: Offset = 0, limit: Limit = 50
) -> Page[Alert]:
    """The open alerts, worst first, or the closed ones, last first."""
    with call.hub.db.read() as connection:
        found = operations.every(connection, closed=state == "closed")
    return Page[Alert].of(found, offset, limit, lambda alert: call.reply(Alert, alert))


@routes.post("/api/v1/alerts/{id}/acknowledge")
def acknowledge_alert(call: Call, id: Number) -> Alert:
    """Hear no more of an alert until it rises or clears."""
    with call.hub.db.write() as connection:
        return call.reply(Alert, operations.acknowledge(connection, id, call.hub.now()))


@routes.post("/api/v1/alerts/{id}/snooze")
def snooze_alert(call: Call, id: Number, body: Snooze) -> Alert:
    """Hear no more of an alert for some hours, unless it rises, and then be reminded."""
    with call.hub.db.write() as connection:
        return call.reply(Alert, operations.snooze(connection, id, body.hours, call.hub.now()))
