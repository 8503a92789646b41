"""Loopback stand-ins for what a hub talks to: a webhook, a mail server and the forecast service."""

import email
import email.policy
import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from aiosmtpd.controller import Controller

from dewline.times import DAY, HOUR


class Web:
    """Keeps each request, and answers as `status` says: with None it hangs up, and with "hang" it says nothing."""

    def __init__(self):
        self.requests, self.status, self.hang_up = [], 200, threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                parts, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query = dict(parse_qsl(parts.query))
                request = SimpleNamespace(path=parts.path, query=query, headers=self.headers, body=body)
                status = request.status = outer.status
                outer.requests.append(request)
                if status == "hang":
                    outer.hang_up.wait()
                elif status:
                    status, reply = outer.reply(request)
                    self.send_response(status)
                    self.send_header("Content-Length", str(len(reply)))
                    self.end_headers()
                    self.wfile.write(reply)

            do_GET = do_POST = answer  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self._thread.start()

    def reply(self, request):
        return self.status, b"{}"

    @property
    def received(self):
        return [json.loads(request.body) for request in self.requests if request.status == 200]

    @property
    def titles(self):
        return [each["title"] for each in self.received]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up.set()
        self._server.shutdown()
        self._thread.join()
        self._server.server_close()


class OpenMeteo(Web):
    """Answers as Open-Meteo's documentation says, with `weather(time)`, or with `raw` when that is set."""

    def __init__(self, now, weather):
        super().__init__()
        self.now, self.weather, self.raw = now, weather, None
        self.rain = lambda time: 0.0  # mm in the hour that starts then

    def reply(self, request):
        query = request.query
        if self.raw is not None:
            return self.status, self.raw
        names = query["hourly"].split(",")
        known = {
            "temperature_2m": lambda time: self.weather(time)[0],
            "relative_humidity_2m": lambda time: self.weather(time)[1],
            "precipitation": lambda time: self.rain(time - HOUR),
        }
        if request.path != "/v1/forecast" or set(names) - set(known) or query.get("timeformat") != "unixtime":
            return 400, json.dumps({"error": True, "reason": "Cannot initialize from invalid String value"}).encode()
        midnight = self.now() - self.now() % DAY
        stamps = range(midnight, midnight + int(query.get("forecast_days", 7)) * DAY, HOUR)
        hourly = {"time": [time // 1000 for time in stamps]}
        hourly |= {name: list(map(known[name], stamps)) for name in names}
        places = zip(query["latitude"].split(","), query["longitude"].split(","), strict=True)
        answers = [
            {"latitude": float(north), "longitude": float(east), "utc_offset_seconds": 0, "hourly": hourly}
            | {"generationtime_ms": len(self.requests) / 7}
            for north, east in places
        ]
        return 200, json.dumps(answers if len(answers) > 1 else answers[0]).encode()


class Mail:
    """An SMTP server that turns mail away while it is `down`."""

    def __init__(self):
        self.received, self.down = [], False

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.down:
            return "451 Try again later"
        self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    @property
    def titles(self):
        return [each["Subject"] for each in self.received]


@contextmanager
def mail_server():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    mail = Mail()
    mail.url = f"mailto://127.0.0.1:{port}?from=hub@farm.test&to=grower@farm.test"
    controller = Controller(mail, hostname="127.0.0.1", port=port, ready_timeout=60)
    controller.start()
    try:
        yield mail
    finally:
        controller.stop()
