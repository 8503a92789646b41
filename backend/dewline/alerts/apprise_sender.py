"""The process that talks to Apprise. It reads each URL's payload as JSON, and prints a line of JSON as each ends.

Apprise takes 45 MiB once its services are loaded, logs addresses with their secrets, and can hang. In a process of
its own the memory comes back, the log goes nowhere, and a hang can be ended. Only a problem's name and status leave it.
"""

import gc
import json
import logging
import re
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import apprise
from apprise.conversion import convert_between

_TEXT = apprise.NotifyFormat.TEXT
# These two go by urgency, which is a level's rank: cleared, unknown, moderate, high.
_TYPES = (apprise.NotifyType.SUCCESS, apprise.NotifyType.INFO, apprise.NotifyType.WARNING, apprise.NotifyType.FAILURE)
# Apprise shows a type only as a colour or an icon. How loudly a phone rings is an option of each service.
_LOUDNESS: dict[str, tuple[str, tuple[object, ...]]] = {
    "NotifyNtfy": ("priority", ("low", "default", "default", "high")),
    "NotifyGotify": ("priority", (3, 5, 5, 8)),
    "NotifyPushover": ("priority", (-1, 0, 0, 1)),
    "NotifyTelegram": ("silent", (True, False, False, False)),
}
_AROUND_TITLE = 20  # characters that a service may put between a title and a body


def prepare(service: apprise.NotifyBase, url: str, payload: dict[str, Any]) -> None:
    """Replace those of Apprise's defaults that do harm. An option that the URL gives is left as it is."""
    # By URL option: the service's attribute, and its value.
    defaults: dict[str, tuple[str, object]] = {
        # Apprise gives up after 4 s. On a slow link the message arrives all the same, and each retry repeats it.
        "cto": ("socket_connect_timeout", payload["timeout"]),
        "rto": ("socket_read_timeout", payload["timeout"]),
        # Apprise leaves a long message for the service to refuse, at this try and at every later one.
        "overflow": ("overflow_mode", apprise.OverflowMode.TRUNCATE),
    }
    kind = type(service).__name__
    if kind in _LOUDNESS:
        option, values = _LOUDNESS[kind]
        defaults[option] = (option, values[payload["urgency"]])
    if kind == "NotifyNtfy":
        defaults["click"] = ("click", payload["link"])
    for option, (attribute, value) in defaults.items():
        if not re.search(rf"[?&;]{option}=", url, re.IGNORECASE):
            setattr(service, attribute, value)


def fitting_body(service: apprise.NotifyBase, payload: dict[str, Any]) -> str:
    """The longest that needs no cutting, which would take its link and its count of what was left out."""
    bodies: list[str] = payload["bodies"]
    if service.overflow_mode != apprise.OverflowMode.TRUNCATE:
        return bodies[0]

    def length(text: str) -> int:
        return len(convert_between(_TEXT, service.resolve_format(_TEXT), text))  # type: ignore[no-untyped-call]

    title_counts = service.overflow_amalgamate_title or service.title_maxlen <= 0
    room = service.body_maxlen - (length(payload["title"]) + _AROUND_TITLE if title_counts else 0)
    return next((body for body in bodies if length(body) <= room), bodies[-1])


def _send(service: apprise.NotifyBase | None, url: str, payload: dict[str, Any] | None) -> dict[str, Any]:
    """With no payload, only the URL is checked."""
    if service is None:
        return {"problem": "bad_url"}
    if payload is None:
        return {}
    prepare(service, url, payload)
    logged: list[str] = []  # Apprise says why it failed only in its log
    if apprise.Apprise(service).notify(
        fitting_body(service, payload),
        payload["title"],
        _TYPES[payload["urgency"]],
        body_format=_TEXT,
        log_callback=lambda entry, _: logged.append(entry.message),
        log_level=logging.WARNING,
    ):
        return {}
    # ntfy adds two digits of its own to the HTTP status.
    if found := re.search(r"\berror=([1-5]\d\d)(?:\d\d)?\b", log := "\n".join(logged)):
        return {"problem": "limited"} if found[1] == "429" else {"problem": "refused", "status": int(found[1])}
    return {"problem": "unreachable" if "connection error" in log.lower() else "failed"}


def main() -> None:
    gc.disable()  # all that it loads stays until it ends, in a moment
    payloads = json.load(sys.stdin)
    replies, sys.stdout = sys.stdout, sys.stderr
    # Apprise is not given a URL as text, since it would split one that has a comma in two.
    services = {url: apprise.Apprise.instantiate(url) for url in payloads}
    with ThreadPoolExecutor(len(payloads)) as pool:
        urls = {pool.submit(_send, services[url], url, each): url for url, each in payloads.items()}
        for sent in as_completed(urls):
            outcome = {"problem": "failed"} if sent.exception() else sent.result()
            print(json.dumps({"url": urls[sent]} | outcome), file=replies, flush=True)


if __name__ == "__main__":
    main()
