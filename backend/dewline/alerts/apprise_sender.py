"""The process that talks to Apprise. It reads each target's payload as JSON, and prints a line of JSON as each ends.

Apprise takes 45 MiB once its services are loaded, logs addresses with their secrets, and can hang. In a process of
its own the memory comes back, the log goes nowhere, and a hang can be ended. Only a problem's name and status leave it.
"""

import json
import logging
import re
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import apprise

# By urgency, which is a level's rank.
_TYPES = (apprise.NotifyType.SUCCESS, apprise.NotifyType.INFO, apprise.NotifyType.WARNING, apprise.NotifyType.FAILURE)


def _send(service: apprise.NotifyBase | None, payload: dict[str, Any]) -> dict[str, Any]:
    if service is None:
        return {"problem": "bad_url"}
    logged: list[str] = []  # Apprise says why it failed only in its log
    if apprise.Apprise(service).notify(
        payload["body"],
        payload["title"],
        _TYPES[payload["urgency"]],
        body_format=apprise.NotifyFormat.TEXT,
        log_callback=lambda entry, _: logged.append(entry.message),
        log_level=logging.WARNING,
    ):
        return {}
    if status := re.search(r"\berror=([1-5]\d\d)\b", log := "\n".join(logged)):
        return {"problem": "refused", "status": int(status[1])}
    return {"problem": "unreachable" if "connection error" in log.lower() else "failed"}


if __name__ == "__main__":
    payloads = json.load(sys.stdin)
    replies, sys.stdout = sys.stdout, sys.stderr
    # Apprise is not given a URL as text, since it would split one that has a comma in two.
    services = {name: apprise.Apprise.instantiate(each["url"]) for name, each in payloads.items()}
    with ThreadPoolExecutor(len(payloads)) as pool:
        names = {pool.submit(_send, services[name], each): name for name, each in payloads.items()}
        for sent in as_completed(names):
            outcome = {"problem": "failed"} if sent.exception() else sent.result()
            print(json.dumps({"name": names[sent]} | outcome), file=replies, flush=True)
