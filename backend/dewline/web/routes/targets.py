"""The targets that alerts are sent to, and how sending is going."""

from datetime import time
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field

from dewline import preferences
from dewline.alerts import delivery, guided, targets
from dewline.settings import Origin
from dewline.web.guard import is_loopback
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Name, Reply, Time, Worded, about

routes = Routes("Alerts")

Answer = Annotated[str | None, Field(max_length=targets.LONGEST_URL)]


class AlertTarget(Reply):
    name: str
    scheme: str = about("That of its URL. The rest is never shown.")
    origin: Origin | None = about("Where it is set, if it cannot be changed here.")
    works: bool = about("A test or an alert has reached it, and nothing has failed since.")
    delivered: Time | None
    tested: Time | None
    test_passed: bool | None
    failures: int
    problem: Worded | None
    waiting: int
    dropped: int


class AlertDelivery(Reply):
    targets: list[AlertTarget]
    works: bool = about("Whether any target does.")
    paused: list[Literal["alerts", "deliver"]] = about("Those of these two jobs that are.")
    quiet_from: time | None
    quiet_to: time | None
    quiet_now: bool
    digest_at: time | None
    dry_soil: float | None
    heartbeat: bool
    link: str = about("Where the links in notifications lead.")
    link_is_local: bool = about("They open only on the hub's own computer.")


class NewTarget(Body):
    name: Name
    kind: guided.Kind
    secret: Answer = None
    server: Answer = None
    chat: Answer = None
    account: Answer = None
    to: Answer = None


class Subscription(Reply):
    server: str
    topic: str
    link: str
    app_link: str
    qr_code: str = about("An image of `link`, as a data URL.")


class AddedTarget(Reply):
    name: str
    subscription: Subscription | None = about("For ntfy. It is not shown again.")


class TargetChange(Body):
    name: Name


class TriedTarget(Reply):
    name: str
    problem: Worded | None


class AlertTest(Reply):
    targets: list[TriedTarget]


@routes.get("/api/internal/alerts/delivery")
def get_alert_delivery(call: Call) -> AlertDelivery:
    """The targets, how sending to each is going, and the settings for alerts."""
    settings = call.hub.settings
    with call.hub.db.read() as connection:
        found, works = targets.with_progress(connection, settings), targets.any_works(connection, settings)
    states, _ = call.hub.engine.store.look()
    shown = {
        "targets": [each.shown for each in found],
        "works": works,
        "paused": [name for name in ("alerts", "deliver") if states[name].paused],
        "quiet_now": delivery.is_quiet(settings, call.hub.now()),
        "heartbeat": settings.alerts.heartbeat_url is not None,
        "link": settings.dashboard_url,
        "link_is_local": _is_local(settings.dashboard_url),
    }
    return call.reply(AlertDelivery, dict(settings.alerts) | shown)


@routes.post("/api/internal/alerts/targets", status=201, need="own")
def add_alert_target(call: Call, body: NewTarget) -> AddedTarget:
    """Add a target. It is told of the open alerts."""
    hub = call.hub
    url, subscription = guided.url_for(guided.Answers(**body.model_dump(exclude={"name"})), hub.settings.ca_file)
    _remember_address(call)
    added = targets.add(hub.db, hub.settings, body.name, url, hub.now())
    return AddedTarget(name=added.name, subscription=_with_qr_code(subscription) if subscription else None)


# The name is in the query, since it may hold a slash.
@routes.patch("/api/internal/alerts/targets", need="own")
def rename_alert_target(call: Call, name: Name, body: TargetChange) -> None:
    """Give a target another name."""
    targets.rename(call.hub.settings, name, body.name)


@routes.delete("/api/internal/alerts/targets", need="own")
def remove_alert_target(call: Call, name: Name) -> None:
    """Remove a target, with what waits for it."""
    targets.remove(call.hub.db, call.hub.settings, name, call.hub.now())


@routes.post("/api/internal/alerts/test", need="own")
def send_test_alert(call: Call, name: Name | None = None) -> AlertTest:
    """Send a test now, to one target or to all. The answer may take 45 seconds."""
    _remember_address(call)
    problems = delivery.send_test(call.hub.db, call.hub.settings, call.hub.now(), name)
    return call.reply(AlertTest, {"targets": [{"name": name, "problem": each} for name, each in problems.items()]})


def _remember_address(call: Call) -> None:
    """The address that works for the owner's phone is the best one for links. The guard has checked that it is ours."""
    if (origin := call.request.headers.get("Origin")) and not _is_local(origin):
        preferences.update(call.hub.settings.data, lambda saved: saved.replace(address=origin.lower()))
        call.hub.refresh_settings()


def _is_local(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "")


def _with_qr_code(subscription: guided.Subscription) -> Subscription:
    import segno  # not at the top: it is needed once in a hub's life

    image = segno.make_qr(subscription.link).svg_data_uri(light="white", omitsize=True)
    return Subscription(**subscription._asdict(), link=subscription.link, app_link=subscription.app_link, qr_code=image)
