"""The app behind uvicorn, which streams bodies: a request that is refused by its headers is never stored."""

import asyncio
import errno
import logging
import socket
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, suppress
from itertools import takewhile
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware

from dewline.errors import BadInput, Failure
from dewline.hub import Hub
from dewline.web.app import create_app
from dewline.web.routing import MAX_BODY

THREADS = 6
MOST_CONNECTIONS = 500
MOST_IDLE = MOST_CONNECTIONS // 2
# A client that sends or takes nothing for this long is dropped, which frees the thread that was waiting for it.
STALLED_SECONDS = 120


class _Uvicorn(uvicorn.Server):
    """With a main loop of the caller's. Its own wakes ten times a second, a third of an idle hub's CPU."""

    def __init__(self, config: uvicorn.Config, main_loop: Callable[[uvicorn.Server], Awaitable[None]]) -> None:
        super().__init__(config)
        self._main_loop = main_loop

    async def main_loop(self) -> None:
        await self._main_loop(self)


class Server:
    def __init__(self, hub: Hub) -> None:
        """Bind the port, so that a start that cannot work fails at once."""
        self._app: Any = create_app(hub)
        self._threads = WSGIMiddleware(self._call_app, workers=THREADS, send_queue_size=3)
        self._deadlines: set[asyncio.Timeout] = set()
        self._idle_since: dict[Any, float] = {}
        self._socket = _listen(hub.settings.host, hub.settings.port)
        host, port = self._socket.getsockname()[:2]
        shown = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{port}"

    def run(self, stop: threading.Event) -> None:
        """Serve until `stop` is set."""
        self._stop = stop
        logging.getLogger("uvicorn.error").filters = [lambda _: not stop.is_set()]  # it reports each request cut off
        asyncio.run(self._serve())

    async def _serve(self) -> None:
        config = uvicorn.Config(
            self._answer,
            interface="asgi3",
            lifespan="off",
            http="h11",
            ws="none",
            log_config=None,
            log_level="error",
            server_header=False,
            proxy_headers=False,  # the guard must see that a request came through a proxy
            limit_concurrency=MOST_CONNECTIONS,
            h11_max_incomplete_event_size=32 * 1024,
            timeout_graceful_shutdown=1,
        )
        await _Uvicorn(config, self._tend).serve([self._socket])

    async def _tend(self, server: uvicorn.Server) -> None:
        # A tick renews the Date header, and says whether uvicorn has been told to exit.
        while not (self._stop.is_set() or await server.on_tick(0)):
            self._drop_idle(server.server_state.connections)
            await asyncio.to_thread(self._stop.wait, 1)
        for deadline in (each for each in self._deadlines if not each.expired()):
            deadline.reschedule(0)

    def _drop_idle(self, connections: set[Any]) -> None:
        """uvicorn waits for ever for a request's headers, so connections that send none would add up to its limit."""
        now = time.monotonic()
        idle = (each for each in connections if each.cycle is None or each.cycle.response_complete)
        # Keyed by the last request too, so that a connection that is used again starts afresh.
        self._idle_since = {(each, each.cycle): self._idle_since.get((each, each.cycle), now) for each in idle}
        newest_first = sorted(self._idle_since.items(), key=lambda item: -item[1])
        for place, ((connection, _), since) in enumerate(newest_first):
            if place >= MOST_IDLE or now - since > STALLED_SECONDS:
                connection.transport.close()

    async def _answer(self, scope: Any, receive: Any, send: Any) -> None:
        """Hand a request to a thread, which then waits neither for a stalled client nor past a stop."""

        async def receive_part() -> Any:
            part = unread.pop() if unread else await self._in_time(STALLED_SECONDS, receive)
            if part["type"] == "http.disconnect":
                raise ConnectionResetError
            return part

        async def send_part(part: Any) -> None:
            with suppress(OSError):
                await self._in_time(None, send, part)

        unread: list[Any] = []
        with suppress(OSError):
            # A small body is read before a thread is taken, so that slow callers with no login can hold none.
            first: Any = {"type": "http.request", "body": b"", "more_body": True}
            is_small = int(dict(scope["headers"]).get(b"content-length", 0)) <= MAX_BODY
            while is_small and first["more_body"] and len(first["body"]) <= MAX_BODY:
                part = await receive_part()
                first = part | {"body": first["body"] + part["body"]}
            unread.append(first)
            # After the whole body, all that can be received is the end of the connection or of the reply.
            ended = asyncio.Future() if first["more_body"] else asyncio.create_task(receive())
            scope = scope | {"is_over": lambda: ended.done() or self._stop.is_set()}
            await self._threads(scope, receive_part, send_part)

    def _call_app(self, environ: Any, start_response: Any) -> Iterator[bytes]:
        """A download is given up as soon as nobody will receive the rest."""
        with closing(self._app(environ | {"wsgi.input_terminated": True}, start_response)) as chunks:
            yield from takewhile(lambda _: not environ["asgi.scope"]["is_over"](), chunks)

    async def _in_time(self, seconds: float | None, step: Callable[..., Awaitable[Any]], *arguments: Any) -> Any:
        """Raises TimeoutError after `seconds`, or as soon as the server stops."""
        if self._stop.is_set():
            raise TimeoutError
        self._deadlines.add(deadline := asyncio.timeout(seconds))
        try:
            async with deadline:
                return await step(*arguments)
        finally:
            self._deadlines.remove(deadline)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                raise Failure("error.http_port_in_use", port=port) from None
            case errno.EACCES:
                raise Failure("error.http_port_denied", port=port) from None
        raise BadInput("error.not_own_address", host=host) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Connections inherit these. The kernel then drops a client that has vanished, or that takes no more of a reply.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_SECONDS * 1000)
    return listener
