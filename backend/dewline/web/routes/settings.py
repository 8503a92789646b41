"""What the owner does on the Settings page: the hub's choices, its tokens and a backup."""

import threading
from typing import Annotated

from flask import Response, send_file
from pydantic import Field

from dewline import settings as deployment
from dewline.db import backup
from dewline.hub import Hub
from dewline.locales import Units
from dewline.settings import Language, Origin
from dewline.web import access
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Name, Reply, Time, about, optional

routes = Routes("Settings")

Clock = Annotated[str, Field(max_length=8, examples=["21:00"])]


class Origins(Reply):
    """Where each is set, if it cannot be changed here."""

    language: Origin | None
    units: Origin | None
    quiet_hours: Origin | None
    password: Origin | None


class HubSettings(Reply):
    language: str
    units: Units
    quiet_from: str | None = about("As in 21:00, in the hub's zone.")
    quiet_to: str | None
    origins: Origins


class HubSettingsChange(Body):
    language: Language = optional()
    units: Units = optional()
    quiet_from: Clock | None = optional()
    quiet_to: Clock | None = optional()


class Token(Reply):
    name: str
    read_only: bool
    created: Time
    station: str | None


class Tokens(Reply):
    items: list[Token]


class NewToken(Body):
    name: Name
    read_only: bool


class TokenSecret(Reply):
    name: str
    token: str = about("It is not shown again.")


class Downloads:
    """Makes one backup at a time. Its file is deleted once open, so it takes room only while it is being sent."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._lock = threading.Lock()

    def respond(self) -> Response:
        data = self._hub.settings.data
        path = data / ".download.db"
        with self._lock:
            path.unlink(missing_ok=True)  # a power cut may have left one
            backup.create(data, path)
            size, file = path.stat().st_size, path.open("rb")
            path.unlink()
        name = f"dewline-{backup.stamp(self._hub.now())}.db"
        response = send_file(file, "application/octet-stream", as_attachment=True, download_name=name)
        response.content_length, response.headers["Cache-Control"] = size, "no-store"
        return response


@routes.get("/api/internal/settings")
def get_settings(call: Call) -> HubSettings:
    """The settings that can be changed while the hub runs."""
    settings = call.hub.settings
    chosen = {key.rpartition(".")[2]: value for key, value in settings.choices.items()}
    origins = {name: settings.origins.get(name) for name in Origins.model_fields}
    origins["quiet_hours"] = settings.origins.get("alerts.quiet_from")
    return call.reply(HubSettings, chosen | {"origins": origins})


@routes.patch("/api/internal/settings", need="own")
def change_settings(call: Call, body: HubSettingsChange) -> HubSettings:
    """Change some of them. Null for both times turns quiet hours off."""
    given = body.model_dump(exclude_unset=True)
    deployment.choose(call.hub.settings, {f"alerts.{k}" if "quiet" in k else k: value for k, value in given.items()})
    call.hub.refresh_settings()
    return get_settings(call)


@routes.get("/api/internal/tokens", need="own")
def list_tokens(call: Call) -> Tokens:
    """The tokens, without their secrets."""
    with call.hub.db.read() as connection:
        return call.reply(Tokens, {"items": access.tokens(connection)})


@routes.post("/api/internal/tokens", status=201, need="own")
def add_token(call: Call, body: NewToken) -> TokenSecret:
    """Make a token for the API."""
    with call.hub.db.write() as connection:
        secret = access.add_token(connection, body.name, call.hub.now(), read_only=body.read_only)
    return TokenSecret(name=body.name, token=secret)


# The name is in the query, since a browser would drop ".." from a path.
@routes.delete("/api/internal/tokens", need="own")
def revoke_token(call: Call, name: Name) -> None:
    """Stop a token from working, at once."""
    with call.hub.db.write() as connection:
        access.revoke_token(connection, name)


@routes.post("/api/internal/backup", need="own", gives="application/octet-stream")
def download_backup(call: Call) -> Response:
    """Make a backup, and send it. It is the file that `dewline backup` makes."""
    return call.keep(Downloads).respond()
