"""The `airflow` job: passes asset events on to Airflow 3's REST API.

The job's own place in the event log is the durable cursor: it moves only when Airflow has accepted everything.
"""

import json
from collections.abc import Sequence
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, HTTPSHandler, Request, build_opener

from dewline import changes, fetching
from dewline.assets import Asset, Event, Job, Run, Skip, job
from dewline.assets.conditions import combine
from dewline.changes import Change
from dewline.errors import Failure
from dewline.settings import Settings

REQUEST_SECONDS = 30
MAX_REPLY = 4 * 2**20
PAGE = 100
# At one try an hour, which is where back-off ends, this is for ever.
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
            raise Skip("nothing to forward")
        # All are looked up first, or each retry for a missing one would send the others again.
        ids = {asset: client.asset_id(asset) for asset in run.triggering_asset_events}
        for asset, events in run.triggering_asset_events.items():
            client.call("/api/v2/assets/events", {"asset_id": ids[asset], "extra": _merged(events)})

    return [airflow]


def _merged(events: Sequence[Event]) -> dict[str, Any]:
    """One extra for many events: the last one's, with one range for each station that covers all its changes."""
    spans: dict[str, Change] = {}
    for station, start, stop, _ in changes.from_events({events[0].asset: events}):
        known = spans.get(station, Change(station, start, stop))
        spans[station] = Change(station, min(known.start, start), max(known.stop, stop))
    identity = {"id": f"{events[0].id}-{events[-1].id}", "events": len(events)}
    return events[-1].extra | changes.to_extra(spans.values()) | identity


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would turn a POST into a GET that seems to succeed, and could take the token elsewhere."""

    def redirect_request(self, *_: Any) -> None:
        return None


class _Refused(Failure):
    pass


class _Client:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._token: str | None = None

    def asset_id(self, asset: Asset) -> int:
        # The pattern also matches parts of URIs.
        for offset in range(0, 100 * PAGE, PAGE):
            query = urlencode({"uri_pattern": asset.uri, "limit": PAGE, "offset": offset})
            page = self.call(f"/api/v2/assets?{query}")["assets"]
            for each in page:
                if each["uri"].rstrip("/") == asset.uri:
                    return int(each["id"])
            if len(page) < PAGE:
                break
        raise Failure(f"Airflow has no asset {asset.uri}. Deploy a DAG that is scheduled on it.")

    def call(self, path: str, body: object = None) -> Any:
        if self._token:
            try:
                return self._request(path, body, self._token)
            except _Refused:
                self._token = None  # it has expired, or Airflow has a new signing key
        airflow = self._settings.airflow
        login = {"username": airflow.username, "password": airflow.password and airflow.password.get_secret_value()}
        self._token = self._request("/auth/token", login, None)["access_token"]
        return self._request(path, body, self._token)

    def _request(self, path: str, body: object, token: str | None) -> Any:
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        url = str(self._settings.airflow.url).rstrip("/") + path
        route = path.partition("?")[0]
        try:
            opener = build_opener(_NoRedirects, HTTPSHandler(context=fetching.trust(self._settings.ca_file)))
            request = Request(url, None if body is None else json.dumps(body).encode(), headers)
            with opener.open(request, timeout=REQUEST_SECONDS) as reply:
                return json.loads(reply.read(MAX_REPLY))
        except HTTPError as error:
            error.close()
            if error.code in (401, 403) or (token is None and error.code in (400, 422)):
                raise _Refused(
                    f"Airflow refused {route} ({error.code}). Check airflow.username, airflow.password and that "
                    "user's role."
                ) from None
            raise Failure(f"Airflow answered {route} with {error.code} {error.reason}.") from None
        except (OSError, HTTPException) as error:
            raise Failure(f"Cannot reach Airflow at airflow.url: {getattr(error, 'reason', error)}.") from None
        except ValueError:
            raise Failure(f"The answer to {route} is not JSON. Is airflow.url Airflow's API server?") from None
