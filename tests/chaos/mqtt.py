"""A sensor publishes while Mosquitto and the hub are killed, in an order that a seed decides.

Mosquitto acknowledges a message before it saves it, so it is made to save before each kill. It then comes back with
messages that the hub has since acknowledged, and sends them again as new.
"""

import random
import time
from collections import Counter
from contextlib import closing

from dewline import settings
from dewline.hub import Hub
from dewline.observations import lines, streams
from dewline_edge import topics
from tests.chaos import verdict
from tests.support.running import call, exported, start
from tests.support.servers import PASSWORD, free_port
from tests.support.waiting import until

TOPIC = "tele/shed/SENSOR"
# Mosquitto holds 1,000 messages for a client that is away, so the sensor lets the hub catch up before it gets there.
BURST = 150


def soak(folder, mosquitto, *, kills, seed, say=print):
    """Raises AssertionError if a promise was broken."""
    chance, data, sent = random.Random(seed), folder / "mqtt-hub", []
    for words in (("add", "shed"), ("set", "shed", "--topic", TOPIC)):
        assert call(data, "station", *words).returncode == 0

    def publish(count):
        numbers = range(len(sent), len(sent) + count)
        sent.extend(f'{{"SHT3X":{{"Temperature":{n % 4000 / 100},"Humidity":{50 + n // 4000}}}}}' for n in numbers)
        mosquitto.send(*((TOPIC, sent[n]) for n in numbers))

    plan = (["hub", "mosquitto", "both"] * kills)[:kills]
    chance.shuffle(plan)
    with start(data, "run", "--port", free_port(), DEWLINE_MQTT_URL=mosquitto.url) as hub:
        until(lambda: mosquitto.subscriptions(TOPIC), "the hub to subscribe", 120)
        for turn, victim in enumerate(plan):
            publish(chance.randint(1, BURST))
            if victim != "hub":
                mosquitto.save()
            time.sleep(chance.random() / 50)
            assert hub.running, f"the hub ended by itself:\n{hub.output()[-2000:]}"
            killed = {"hub": [hub], "mosquitto": [mosquitto], "both": [hub, mosquitto]}[victim]
            for each in killed:
                each.kill()
            say(f"{turn + 1}/{len(plan)}: {victim}")
            for each in reversed(killed):
                each.start()
            publish(chance.randint(1, BURST))
            until(lambda: verdict.count_lines(data) >= len(sent) - BURST, "the hub to catch up", 120)
        # The last message comes after any that is sent again.
        publish(1)
        until(lambda: sent[-1] in _stored(data), "the last message", 120, 0.5)
        until(lambda: verdict.count_lines(data) >= len(sent), "the spool to be sent", 120, 0.1)

    stored = Counter(_stored(data))
    assert not (lost := Counter(sent) - stored), f"{lost.total()} messages were lost, from {next(iter(lost))}"
    assert not (twice := stored - Counter(sent)), f"{twice.total()} were stored twice, from {next(iter(twice))}"
    assert len(exported(data, "readings")) == len(sent)
    assert "Traceback" not in hub.output()
    assert PASSWORD not in hub.output()
    say(f"{len(sent):,} MQTT messages, each stored once. Kills: {dict(Counter(plan))}.")


def _stored(data):
    with closing(Hub(settings.load(data, {}))) as hub, hub.db.read() as connection:
        found = [line for each in streams.every(connection) for line in lines.live_numbered(connection, each, 1, 2**40)]
    return [topics.from_line(line.data).payload.decode() for line in found]
