"""A GET whose errors never quote the address, which may hold a key."""

import ssl
from base64 import b64encode
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

from dewline.errors import Failure

TIMEOUT_SECONDS = 20.0
MOST_BYTES = 4 * 2**20


def get(url: str, ca_file: Path | None) -> tuple[int, bytes]:
    """The status, and the body up to `MOST_BYTES`."""
    try:
        try:
            reply = urlopen(_request(url), timeout=TIMEOUT_SECONDS, context=trust(ca_file))
        except HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.read(MOST_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise Failure(getattr(cause, "strerror", None) or type(cause).__name__) from None


def _request(url: str) -> Request:
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    request = Request(parts._replace(netloc=host).geturl(), headers={"User-Agent": "Dewline"})
    if login:
        request.add_unredirected_header("Authorization", f"Basic {b64encode(unquote(login).encode()).decode()}")
    return request


def trust(ca_file: Path | None) -> ssl.SSLContext:
    """The system's authorities, and the user's own."""
    context = ssl.create_default_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context
