"""The real bridge on a clock that the soak turns, so that minutes of lines span enough days to have a risk."""

import logging
import os
import sys
import threading
from pathlib import Path

from dewline_edge.bridge import Bridge
from dewline_edge.broker import AmqpTransport

BOOTED = 1_736_899_200_000  # 15 January 2025


class FileClock:
    """The size of a sparse file is the seconds since boot, which another process can set in one step."""

    boot_id = "soak"

    def __init__(self, path):
        self._path = path

    def set(self, seconds):
        os.truncate(self._path, seconds)

    def mono(self):
        return self._path.stat().st_size * 1000

    def time(self):
        return BOOTED + self.mono()

    def synced(self):
        return True


if __name__ == "__main__":
    folder, port, url = Path(sys.argv[1]), sys.argv[2], os.environ["DEWLINE_AMQP_URL"]
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
    Bridge(folder, folder.name, port, AmqpTransport(url), clock=FileClock(folder / "clock")).run(threading.Event())
