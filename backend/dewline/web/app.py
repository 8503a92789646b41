"""The Flask app: the API's routes, the dashboard's files, and the headers of every reply."""

import base64
import gzip
import hashlib
import mimetypes
import re
from functools import cache, lru_cache, partial
from os.path import isfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, request
from werkzeug.exceptions import MethodNotAllowed, NotFound
from werkzeug.routing import Map
from werkzeug.security import safe_join

from dewline.hub import Hub
from dewline.locales import languages
from dewline.web import problems, push
from dewline.web.guard import Guard
from dewline.web.problems import Refusal
from dewline.web.routes import ROUTES

DASHBOARD = Path(__file__).with_name("dashboard")

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_WORTH_COMPRESSING = 1024  # bytes
# Charts and pop-ups are placed by style attributes, which cannot be allowed by hash.
_PAGE_POLICY = (
    "default-src 'self'; script-src 'self'{hashes}; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_INLINE_SCRIPT = re.compile(rb"<script\b[^>]*>(.*?)</script>", re.DOTALL)
# Python's own table, which unlike the machine's is the same everywhere.
_TYPES = mimetypes.MimeTypes()


def create_app(hub: Hub, dashboard: Path = DASHBOARD) -> Flask:
    """Raises BadInput if others could reach the hub and it has no password."""
    app = Flask(__name__, static_folder=None)
    app.url_map = _url_map()
    guard = Guard(hub)
    intake = push.Intake(hub)
    kept: dict[object, Any] = {push.Intake: intake}
    for route in ROUTES:
        app.view_functions[route.function.__name__] = partial(route.answer, hub, guard, kept, request)

    @app.before_request
    def _() -> Response | None:
        hub.refresh_settings()
        if push.is_push(request):
            return push.answer(hub, intake, request)
        guard.check_host(request)
        if request.url_rule is None and not request.path.startswith(("/api/", "/metrics")):
            return _page(dashboard)
        return None

    @app.errorhandler(Exception)
    def _(error: Exception) -> Response:
        asked = request.args.get("lang", "")
        language = asked if asked in languages() else hub.settings.language
        return problems.respond(error, language, on_page=problems.is_dashboard(request))

    app.after_request(_finish)
    return app


@cache
def _url_map() -> Map:
    """It is the same for every hub, and compiling it is most of the work of making an app."""
    app = Flask(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    for route in ROUTES:
        rule = route.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(rule, route.function.__name__, methods=[route.method])
    return app.url_map


def _finish(response: Response) -> Response:
    is_api_read = request.url_rule and request.method in ("GET", "HEAD")
    if is_api_read and response.status_code == 200 and not response.is_streamed:
        # The tag comes from the reply itself, so a 304 cannot hide a change, even one that only time has made.
        response.headers["Cache-Control"] = "private, no-cache"
        response.vary.add("Accept-Encoding")
        response.add_etag(weak=True)
        if request.if_none_match.contains_weak(response.get_etag()[0] or ""):
            response.status_code = 304
        elif request.accept_encodings["gzip"] and len(response.data) >= _WORTH_COMPRESSING:
            response.data, response.content_encoding = gzip.compress(response.data, 1), "gzip"
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _page(folder: Path) -> Response:
    """A file of the dashboard, a Next.js static export. It holds no farm data, so it needs no login."""
    if request.method not in ("GET", "HEAD"):
        raise MethodNotAllowed(["GET", "HEAD"])
    if not (folder / "index.html").is_file():
        raise Refusal(404, "no_dashboard")
    name = request.path.lstrip("/")
    if file := _find(folder, f"{name}index.html" if request.path.endswith("/") else name):
        return _send(file)
    if _find(folder, f"{name}/index.html"):
        query = quote(request.query_string, safe="%&=+,:")
        return Response(status=308, headers={"Location": f"/{quote(name)}/{query and '?'}{query}"})
    if file := _find(folder, "404.html"):
        return _send(file, 404)
    raise NotFound


def _find(folder: Path, name: str) -> Path | None:
    joined = safe_join(str(folder), name)
    # Unlike Path.is_file, this does not raise for a name that is too long.
    return Path(joined) if joined and isfile(joined) else None  # noqa: PTH113


def _send(path: Path, status: int = 200) -> Response:
    compressed, tag, policy = _load(path, path.stat().st_mtime_ns)
    # These have a hash of their content in their name.
    lasting = status == 200 and request.path.startswith("/_next/static/")
    response = Response(status=status, mimetype=_TYPES.guess_type(path.name)[0] or "application/octet-stream")
    response.headers["Cache-Control"] = "public, max-age=31536000, immutable" if lasting else "no-cache"
    response.headers["Content-Security-Policy"] = policy
    response.vary.add("Accept-Encoding")
    response.set_etag(tag, weak=True)
    if status == 200 and request.if_none_match.contains_weak(tag):
        response.status_code = 304
    elif request.accept_encodings["gzip"]:
        response.data, response.content_encoding = compressed, "gzip"
    else:
        response.data = gzip.decompress(compressed)
    return response


@lru_cache(maxsize=256)
def _load(path: Path, _modified: int) -> tuple[bytes, str, str]:
    """The file in gzip, its ETag and its content security policy."""
    content = path.read_bytes()
    scripts = filter(None, _INLINE_SCRIPT.findall(content)) if path.suffix == ".html" else ()
    digests = {base64.b64encode(hashlib.sha256(script).digest()).decode() for script in scripts}
    policy = _PAGE_POLICY.format(hashes="".join(f" 'sha256-{digest}'" for digest in sorted(digests)))
    return gzip.compress(content, 6), hashlib.sha256(content).hexdigest()[:32], policy
