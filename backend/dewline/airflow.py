"""The `airflow` job: passes asset events on to Airflow 3's REST API.

Nothing is lost while Airflow is down: the job takes its events only when Airflow has accepted them all.
"""

import json
from collections.abc import Sequence
from typing import Any

from dewline import changes, fetching
from dewline.assets import Asset, Event, Job, Run, Skip, job
from dewline.assets.events import combine
from dewline.changes import Change
from dewline.errors import Failure
from dewline.locales import message
from dewline.settings import Settings

REQUEST_SECONDS = 30
PAGE = 100
LOGIN = "/auth/token"
# In effect no limit, since back-off ends at one try an hour.
RETRIES = 1_000_000


def jobs(settings: Settings) -> list[Job]:
    """The forwarding job, if the settings name an Airflow."""
    if settings.airflow.url is None or not settings.airflow.assets:
        return []
    client = _Client(settings)

    @job(
        schedule=combine("|", [Asset(uri) for uri in settings.airflow.assets]),
        min_interval=settings.airflow.min_interval,
        retries=RETRIES,
        retry_delay=10,
        timeout=600,
    )
    def airflow(run: Run) -> None:
        """Pass asset events on to Airflow."""
        if not run.triggering_asset_events:
            raise Skip(message("skip.nothing_to_forward"))
        # All are looked up first, or each retry for a missing asset would send the other assets' events again.
        ids = {asset: client.asset_id(asset) for asset in run.triggering_asset_events}
        for asset, events in run.triggering_asset_events.items():
            client.call("POST", "/api/v2/assets/events", json={"asset_id": ids[asset], "extra": _merged(events)})

    return [airflow]


def _merged(events: Sequence[Event]) -> dict[str, Any]:
    """One extra for many events: the last one's, with one range for each station that covers all its changes."""
    spans: dict[str, Change] = {}
    for station, start, stop, _ in changes.from_events({events[0].asset: events}):
        known = spans.get(station, Change(station, start, stop))
        spans[station] = Change(station, min(known.start, start), max(known.stop, stop))
    identity = {"id": f"{events[0].id}-{events[-1].id}", "events": len(events)}
    return events[-1].extra | changes.to_extra(spans.values()) | identity


class _Client:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._headers: dict[str, str] = {}

    def asset_id(self, asset: Asset) -> int:
        # The pattern also matches parts of URIs.
        for offset in range(0, 100 * PAGE, PAGE):
            query = {"uri_pattern": asset.uri, "limit": PAGE, "offset": offset}
            page = self.call("GET", "/api/v2/assets", params=query)["assets"]
            for each in page:
                if each["uri"].rstrip("/") == asset.uri:
                    return int(each["id"])
            if len(page) < PAGE:
                break
        raise Failure("error.airflow.no_asset", uri=asset.uri)

    def call(self, method: str, route: str, **options: Any) -> Any:
        status, body = self._send(method, route, options) if self._headers or route == LOGIN else (401, b"")
        if status in (401, 403) and route != LOGIN:  # no token yet, an expired one, or a new signing key
            airflow, self._headers = self._settings.airflow, {}
            login = {"username": airflow.username, "password": airflow.password and airflow.password.get_secret_value()}
            self._headers = {"Authorization": f"Bearer {self.call('POST', LOGIN, json=login)['access_token']}"}
            status, body = self._send(method, route, options)
        if status in (401, 403) or (route == LOGIN and status in (400, 422)):
            raise Failure("error.airflow.refused", route=route, status=status)
        if status >= 300:
            raise Failure("error.airflow.status", route=route, status=status)
        try:
            return json.loads(body)
        except ValueError:
            raise Failure("error.airflow.not_json", route=route) from None

    def _send(self, method: str, route: str, options: dict[str, Any]) -> tuple[int, bytes]:
        url = str(self._settings.airflow.url).rstrip("/") + route
        # A redirect would turn a POST into a GET that seems to succeed, and could take the token elsewhere.
        options = options | {"allow_redirects": False, "headers": self._headers, "timeout": REQUEST_SECONDS}
        try:
            return fetching.request(method, url, self._settings.ca_file, **options)
        except Failure as error:
            raise Failure("error.airflow.unreachable", problem=error.message) from None
