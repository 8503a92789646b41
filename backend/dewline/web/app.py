"""The Flask app."""

import gzip
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from flask import Flask, Response, request
from werkzeug.wrappers import Request

from dewline.hub import Hub
from dewline.locales import languages
from dewline.web import pages, problems
from dewline.web.guard import Guard
from dewline.web.problems import Refusal
from dewline.web.routes import ROUTES

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_WORTH_COMPRESSING = 1024


def create_app(hub: Hub, dashboard: Path = pages.BUILT) -> Flask:
    """Raises BadInput if others could reach the hub and it has no password."""
    app = Flask(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    app.extensions["guard"] = guard = Guard(hub)
    kept: dict[object, Any] = {}
    for route in ROUTES:
        rule = route.path.replace("{", "<").replace("}", ">")
        view = partial(route.answer, hub, guard, kept, request)
        app.add_url_rule(rule, f"{route.method} {route.path}", view, methods=[route.method])

    @app.before_request
    def _() -> Response | None:
        guard.check_host(request)
        if request.url_rule is None and not request.path.startswith(("/api/", "/metrics")):
            return pages.serve(dashboard, request)
        return None

    @app.errorhandler(Exception)
    def _(error: Exception) -> Response:
        asked = request.args.get("lang", "")
        return problems.respond(error, asked if asked in languages() else hub.settings.language)

    app.after_request(_finish)
    return app


def allowance(app: Flask, arriving: Request) -> int:
    """The size of body that a request may bring, judged by its headers alone."""
    guard: Guard = app.extensions["guard"]
    for route in ROUTES:
        if (route.method, route.path) == (arriving.method, arriving.path):
            with suppress(Refusal, sqlite3.Error):
                guard.check_host(arriving)
                guard.admit(arriving, route.need)
                return route.most_bytes
    return 0


def _finish(response: Response) -> Response:
    if request.url_rule and request.method in ("GET", "HEAD") and response.status_code == 200:
        _spare_bytes(response)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _spare_bytes(response: Response) -> None:
    """The tag comes from the reply itself, so a 304 cannot hide a change, even one that only time has made."""
    if response.is_streamed:
        return
    response.headers["Cache-Control"] = "private, no-cache"
    response.vary.add("Accept-Encoding")
    response.add_etag(weak=True)
    if request.if_none_match.contains_weak(response.get_etag()[0] or ""):
        response.status_code = 304
    elif request.accept_encodings["gzip"] and len(response.data) >= _WORTH_COMPRESSING:
        response.data = gzip.compress(response.data, 1)
        response.content_encoding = "gzip"
