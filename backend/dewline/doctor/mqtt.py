"""The doctor's check of the MQTT broker, of each station that has a topic, and of what the hub publishes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dewline import stations, times
from dewline.db import Database, database
from dewline.doctor.connections import Check, split
from dewline.settings import Settings
from dewline_edge import BridgeError
from dewline_edge.state import BridgeState, read_states

if TYPE_CHECKING:
    from dewline_edge.mqtt import Connection

_RETAINED_SECONDS = 2  # a broker sends what it has retained at once


def check(settings: Settings, now: int) -> Iterator[Check]:
    topics = _topics(settings)
    if not settings.mqtt_url:
        if topics or settings.mqtt_publish:
            user = f"the topics of {', '.join(list(topics)[:10])}" if topics else "mqtt_publish"
            text = f"There is no broker for {user}."
            yield Check("mqtt", "problem", text, "Set mqtt_url, such as mqtt://user:password@host:1883, and restart.")
        else:
            yield Check("mqtt", "skipped", "Not in use: mqtt_url is not set.")
        return
    from dewline_edge.mqtt import Broker  # not at the top: most hubs need no paho

    try:
        broker = Broker(settings.mqtt_url.get_secret_value(), settings.ca_file)
        # Under an id of its own, or it would take over a station's session.
        with broker.connect("dewlinedoctor") as connection:
            published = [_publishing(settings, connection)] if settings.mqtt_publish else []
    except BridgeError as error:
        yield Check("mqtt", "problem", *split(str(error)))
        return
    unused = "" if topics else " No station has a topic: `dewline station set ID --topic FILTER` gives it one."
    yield Check("mqtt", "ok", f"{broker.name} answers.{unused}")
    running = {state.station: state for state in read_states(settings.data) if state.running}
    yield from (_station(station, topic, running.get(station), now) for station, topic in topics.items())
    yield from published


def _publishing(settings: Settings, connection: "Connection") -> Check:
    from dewline.publishing.messages import ONLINE, Messages

    connection.subscribe(Messages(settings).status_topic)
    if any(message.payload == ONLINE.encode() for message in connection.receive(_RETAINED_SECONDS)):
        return Check("mqtt", "ok", f"Readings and levels are published under {settings.mqtt_prefix}/.")
    fix = "Start `dewline run` or `dewline ingest`, or restart it. If it runs, check what this user may write."
    return Check("mqtt", "warning", f"Nothing is publishing under {settings.mqtt_prefix}/.", fix)


def _topics(settings: Settings) -> dict[str, str]:
    if not (path := settings.data / database.FILE_NAME).exists():
        return {}
    with Database(path) as db, db.read() as connection:
        return stations.with_topics(connection)


def _station(station: str, topic: str, state: BridgeState | None, now: int) -> Check:
    if not state:
        fix = "Start `dewline run` or `dewline ingest`, or restart it if mqtt_url is new."
        return Check("mqtt", "warning", f"Nothing is listening to {topic} for {station}.", fix)
    if not state.is_mqtt:
        text = f"{station} is reading {state.port}, and so is not listening to {topic}."
        return Check("mqtt", "problem", text, "Give the topic to another station.")
    if state.problem:
        return Check("mqtt", "problem", *split(f"{station}: {state.problem}"))
    if state.last_line is None:
        fix = "Wait for the device's next report. Capitals count in a topic, and /# at its end takes all below it."
        return Check("mqtt", "warning", f"{station} has had no message on {topic} yet.", fix)
    age = (now - state.last_line) // times.SECOND
    return Check("mqtt", "ok", f"{station} is listening to {topic}. Its last message came {age} s ago.")
