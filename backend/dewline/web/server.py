"""The app behind waitress."""

import errno
import logging
import socket
import sys
import threading
from functools import partial
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from dewline.errors import BadInput, Failure
from dewline.hub import Hub
from dewline.web.app import allowance, create_app
from dewline.web.channel import channel_class

THREADS = 6
TURN_SECONDS = 0.5
# A client that takes nothing for this long is dropped, which frees the thread that was writing to it.
STALLED_SECONDS = 120


class Server:
    def __init__(self, hub: Hub) -> None:
        """Bind the port, so that a start that cannot work fails at once."""
        self._app = create_app(hub)
        self._socket = _listen(hub.settings.host, hub.settings.port)
        host, port = self._socket.getsockname()[:2]
        shown = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{port}"

    def run(self, stop: threading.Event) -> None:
        """Serve until `stop` is set."""
        # Waitress warns whenever a request has to wait, as some do at each page load.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        channels: dict[int, Any] = {}
        server: Any = create_server(
            self._app,
            map=channels,
            sockets=[self._socket],
            threads=THREADS,
            ident="Dewline",
            max_request_header_size=32 * 1024,
            max_request_body_size=sys.maxsize,  # the channel has a limit for each route
            # A slow download waits for its client, rather than piling up in memory or on the card.
            outbuf_high_watermark=256 * 1024,
            # The guard must see that a request came through a proxy. It trusts none of these headers.
            clear_untrusted_proxy_headers=False,
            log_socket_errors=False,
        )
        server.channel_class = channel_class(partial(allowance, self._app))
        try:
            while not stop.is_set():
                wasyncore.loop(TURN_SECONDS, use_poll=True, map=channels, count=1)
        finally:
            for channel in list(server.active_channels.values()):
                channel.handle_close()
            server.task_dispatcher.shutdown(timeout=1)
            wasyncore.close_all(channels)

    def close(self) -> None:
        """Free the port of a server that never ran."""
        self._socket.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                raise Failure(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from None
            case errno.EACCES:
                raise Failure(f"This user may not serve on port {port}. Choose one above 1023 with --port.") from None
        raise BadInput(f"{host!r} is not an address of this machine. Choose another with --host.") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_SECONDS * 1000)
    return listener
