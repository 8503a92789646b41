"""What the sensors did while tests/logs/firmware-*.log were recorded from the compiled firmware.

Record them again with:  .venv/bin/python -m tests.support.recordings
"""

from pathlib import Path

from dewline.demo.simulation import Sample
from tests.support import firmware

LOGS = Path(__file__).parents[1] / "logs"
TIMEOUT = None, None

# Name: the kind of DHT, and the samples of each boot.
RECORDINGS = {
    "firmware-dht11.log": (
        11,
        [
            [Sample(23.4, 87, 512, 733), Sample(23.0, 88, 510, 731), Sample(*TIMEOUT, 510, 730), Sample(9.9, 95, 0, 5)],
            [Sample(0.0, 90, 1023, 0), Sample(-0.3, 91, 640, 1023)],
        ],
    ),
    "firmware-dht22.log": (
        22,
        [[Sample(21.7, 93.4, 402, 12), Sample(-10.1, 100.0, 403, 11), Sample(38.0, 7.5, 890, 998)]],
    ),
}


def record(name):
    kind, boots = RECORDINGS[name]
    encode = firmware.dht11 if kind == 11 else firmware.dht22
    steps, moment = [(0, f"dht {kind}")], 0
    for samples in boots:
        if moment:
            steps.append((moment, "reset"))
        for sample in samples:
            air = ["bits 0"] if sample.humidity is None else ["bits 40", encode(sample.temperature, sample.humidity)]
            steps += [(moment, command) for command in (*air, f"soil {sample.soil}", f"light {sample.light}")]
            moment += 10
    elf = firmware.build() if kind == 11 else firmware.build(DHT=kind)
    return firmware.run(elf, steps, moment).output


if __name__ == "__main__":
    for name in RECORDINGS:
        (LOGS / name).write_bytes(record(name))
