"""The process that talks to Apprise: parcels as JSON on standard input, a line of JSON for each as it ends.

Apprise takes 45 MiB once its services are loaded, logs addresses with their secrets, and can hang. In a process of
its own the memory comes back, the log goes nowhere, and a hang can be ended. Only fixed words and a status leave it.
"""

import json
import logging
import re
import sys
import threading
from typing import Any

import apprise

# By urgency, which is a level's rank.
_TYPES = (apprise.NotifyType.SUCCESS, apprise.NotifyType.INFO, apprise.NotifyType.WARNING, apprise.NotifyType.FAILURE)


def _problem(complaints: str) -> dict[str, Any]:
    """Apprise says why it failed only in its log."""
    if status := re.search(r"\berror=([1-5]\d\d)\b", complaints):
        return {"problem": "refused", "status": int(status[1])}
    return {"problem": "unreachable" if "connection error" in complaints.lower() else "failed"}


def main() -> None:
    parcels = json.load(sys.stdin)
    replies, sys.stdout = sys.stdout, sys.stderr
    replying = threading.Lock()

    def send(name: str, service: apprise.Apprise, parcel: dict[str, Any]) -> None:
        if not service:
            outcome = {"problem": "bad_url"}
        else:
            complaints: list[str] = []
            sent = service.notify(
                parcel["body"],
                parcel["title"],
                _TYPES[parcel["urgency"]],
                body_format=apprise.NotifyFormat.TEXT,
                log_callback=lambda entry, _: complaints.append(entry.message),
                log_level=logging.WARNING,
            )
            outcome = {} if sent else _problem("\n".join(complaints))
        with replying:
            print(json.dumps({"name": name} | outcome), file=replies, flush=True)

    threads = []
    for name, parcel in parcels.items():
        service = apprise.Apprise()
        # Instantiated first, or a comma in the URL would split it in two.
        if plugin := apprise.Apprise.instantiate(parcel["url"]):
            service.add(plugin)
        threads.append(threading.Thread(target=send, args=(name, service, parcel)))
    for thread in threads:
        thread.start()
    # Once the main thread ends the interpreter refuses new work, which would fail a send that had yet to begin.
    for thread in threads:
        thread.join()


if __name__ == "__main__":
    main()
