"""Calls to other services. Replies are bounded, and errors never quote the address, which may hold a key."""

import logging
import ssl
from pathlib import Path
from typing import Any

from dewline.errors import Failure
from dewline_edge import certificates

TIMEOUT_SECONDS = 20.0
MOST_BYTES = 4 * 2**20


def get(url: str, ca_file: Path | None) -> tuple[int, bytes]:
    return request("GET", url, ca_file)


def request(method: str, url: str, ca_file: Path | None, **options: Any) -> tuple[int, bytes]:
    """The status, and the body up to `MOST_BYTES`. Raises Failure with no reply.

    `options` are those of requests. The system's certificate authorities are trusted, and those in `ca_file`.
    """
    import requests.adapters  # not at the top, so that a hub that never calls out saves its memory

    class Adapter(requests.adapters.HTTPAdapter):
        def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
            host, options = super().build_connection_pool_key_attributes(*args, **kwargs)
            return host, options | {"ssl_context": context}

    context = ssl.create_default_context()
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except OSError as error:
            raise Failure("error.ca_file", problem=_cause(error)) from None
    logging.getLogger("urllib3").setLevel(logging.ERROR)  # its warnings quote the address
    session = requests.Session()
    session.mount("https://", Adapter())
    session.headers["User-Agent"] = "Dewline"
    # Otherwise requests reads the whole body of a redirect, however long.
    session.hooks["response"].append(lambda reply, **_: reply.close() if reply.is_redirect else None)
    options.setdefault("timeout", TIMEOUT_SECONDS)
    try:
        with session, session.request(method, url, stream=True, **options) as reply:
            body = bytearray()
            for chunk in reply.iter_content(2**16):
                body += chunk
                if len(body) >= MOST_BYTES:
                    break
            return reply.status_code, bytes(body[:MOST_BYTES])
    except (OSError, ValueError) as error:
        raise Failure({"en": _cause(error)}) from None


def _cause(error: BaseException) -> str:
    """The system's own words, such as "Connection refused". The errors that wrap them quote the address."""
    if refusal := certificates.refusal_in(error):
        return f"The server {certificates.explain(refusal)}"
    while not getattr(error, "strerror", None) and (inner := error.__cause__ or error.__context__):
        error = inner
    return getattr(error, "strerror", None) or type(error).__name__
