"""The full soak: python -m tests.chaos"""

import argparse
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.chaos import mqtt
from tests.chaos.soak import soak
from tests.support.servers import Mosquitto, Rabbit, Redis

parser = argparse.ArgumentParser(prog="python -m tests.chaos", description="Kill Dewline's parts while it works.")
parser.add_argument("--lines", type=int, default=100_000)
parser.add_argument("--kills", type=int, default=56)
parser.add_argument("--seconds", type=float, default=300, help="how long the faults go on")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

folder = Path(tempfile.mkdtemp(prefix="dewline-soak-"))
try:
    with Rabbit(folder / "rabbit") as rabbit, Redis(folder / "redis") as redis:
        soak(folder, rabbit, redis, **vars(options), say=partial(print, flush=True))
    with Mosquitto(folder / "mosquitto") as mosquitto:
        mqtt.soak(folder, mosquitto, kills=options.kills // 2, seed=options.seed, say=partial(print, flush=True))
except AssertionError as failure:
    sys.exit(f"The soak failed: {failure}\nIts data and logs are in {folder}.")
shutil.rmtree(folder)
