"""How the hub is doing."""

from collections.abc import Iterable
from typing import Literal

from dewline.agronomy.findings import Finding
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Reply, Time, about

routes = Routes("Hub")


class Notice(Reply):
    """Something to check."""

    kind: str = about("Names the trouble, and stays the same while it lasts.")
    severity: Literal["warning", "hint"]
    text: str


class LocalBridge(Reply):
    station: str
    running: bool
    port: str | None
    problem: str | None
    last_line: Time | None
    backlog: int
    dropped: int


class HubHealth(Reply):
    transport: Literal["direct", "rabbitmq"]
    live_store: Literal["sqlite", "redis"]
    database_bytes: int
    wal_bytes: int
    disk_free_bytes: int
    set_aside: int = about("Messages from the broker that were no raw event.")
    bridges: list[LocalBridge] = about("Those on the hub's own machine.")
    notices: list[Notice]


class Health(Reply):
    status: Literal["up"] = "up"
    hub: HubHealth | None = about("Only for a caller who may read.")


def worded(call: Call, notices: Iterable[Finding]) -> list[Notice]:
    return [Notice(kind=each.kind, severity=each.severity, text=call.say(each.message)) for each in notices]


@routes.get("/api/v1/health", need="nothing")
def get_health(call: Call) -> Health:
    """Whether the hub is up, and how each part is doing.

    It answers 200 to anyone while the database can be read, which suits a container's health check.
    """
    if not call.caller.may_read:
        return Health(hub=None)
    found = call.hub.health()
    return Health(hub=HubHealth(**vars(found) | {"notices": worded(call, found.findings)}))
