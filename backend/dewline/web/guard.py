"""Who is calling, and whether they may."""

import ipaddress
import socket
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from werkzeug.wrappers import Request

from dewline.db import loss
from dewline.errors import BadInput
from dewline.hub import Hub
from dewline.web import access
from dewline.web.problems import Refusal

COOKIE = "dewline_login"
# No form can send this, and another site's script may not without a CORS grant, which Dewline never gives.
CSRF_HEADER = "X-Requested-With"

# Nobody can register these, so a hostile site cannot point one at the hub.
_PRIVATE_ENDINGS = (".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")

# "own" is for secrets and for who gets in. No token has it, or revoking one that has leaked would not be the end of it.
Need = Literal["nothing", "read", "write", "send", "own"]


class Caller(NamedTuple):
    via: Literal["local", "login", "token"] | None
    may_read: bool
    may_write: bool
    station: str | None = None  # that of a token which may only send lines


def bearer_of(request: Request) -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    def __init__(self, hub: Hub) -> None:
        """Raises BadInput if others could reach the hub and it has no password."""
        self._hub = hub
        settings = hub.settings
        public = urlsplit(settings.public_url or "")
        if public.path.strip("/"):
            raise BadInput("error.public_url_path")
        default_port = ":443" if public.scheme == "https" else ":80"
        self._public_origin = public.netloc and f"{public.scheme}://{public.netloc.lower().removesuffix(default_port)}"
        self._names = {public.hostname, socket.gethostname().lower()}
        self._exposed = settings.public_url is not None or not is_loopback(settings.host)
        if settings.password is not None:
            self._store_password(settings.password.get_secret_value())
        # A password that was lost with the database must not stop readings and alerts. `admit` lets nobody in.
        if self._exposed and self.password_hash() is None and loss.noticed(hub.db.path) is None:
            raise BadInput("error.password_needed", where=settings.public_url or settings.host)

    def password_hash(self) -> str | None:
        with self._hub.db.read() as connection:
            return access.password_hash(connection)

    def check_host(self, request: Request) -> None:
        """Refuse a name that another site could have pointed at this machine (DNS rebinding)."""
        name = ""
        with suppress(ValueError):
            name = (urlsplit(f"//{request.headers.get('Host', '')}").hostname or "").rstrip(".")
        private = name and (_address(name) or "." not in name or name.endswith(_PRIVATE_ENDINGS))
        if not (is_loopback(name) or (self._exposed and (private or name in self._names))):
            raise Refusal(421, "host", host=name[:100])

    def admit(self, request: Request, need: Need) -> Caller:
        origin, host = request.headers.get("Origin"), request.headers.get("Host", "").lower()
        own = (f"http://{host}", f"https://{host}", self._public_origin or None)
        if origin is not None and origin.lower() not in own:
            raise Refusal(403, "origin")
        caller = self._identify(request)
        may_send = caller.may_write or caller.station is not None
        if not {"nothing": True, "read": caller.may_read, "send": may_send}.get(need, caller.may_write):
            if caller.station:
                raise Refusal(403, "station_token", station=caller.station)
            raise Refusal(403, "read_only") if caller.via else Refusal(401, "login_needed")
        if need == "own" and caller.via == "token":
            raise Refusal(403, "owner_only")
        if request.method not in ("GET", "HEAD") and caller.via != "token" and CSRF_HEADER not in request.headers:
            raise Refusal(403, "csrf", header=CSRF_HEADER)
        return caller

    def _identify(self, request: Request) -> Caller:
        with self._hub.db.read() as connection:
            if (secret := bearer_of(request)) is not None:
                if token := access.find_token(connection, secret):
                    return Caller("token", not token.station, not (token.station or token.read_only), token.station)
                raise Refusal(401, "token")
            if access.password_hash(connection) is None:
                proxied = any(header in request.headers for header in _PROXY_HEADERS)
                if self._exposed or proxied or not is_loopback(request.remote_addr or ""):
                    raise Refusal(403, "no_password" if loss.noticed(self._hub.db.path) is None else "database_lost")
                return Caller("local", True, True)
            if access.is_logged_in(connection, request.cookies.get(COOKIE, ""), self._hub.now()):
                return Caller("login", True, True)
        return Caller(None, self._hub.settings.public_read, False)

    def _store_password(self, password: str) -> None:
        """Store the settings' password like any other, so that changing it ends the logins."""
        stored = self.password_hash()
        if stored is None or not access.matches(stored, password):
            hashed = access.hash_password(password)
            with self._hub.db.write() as connection:
                access.set_password_hash(connection, hashed)
