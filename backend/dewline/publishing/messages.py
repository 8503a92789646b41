"""The retained messages for some states: each state itself, and Home Assistant's discovery of each of its values."""

import hashlib
import json
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any, get_args

from dewline.publishing.states import Kind, State, Value
from dewline.settings import Settings

ONLINE, OFFLINE = "online", "offline"
# With one of these, Home Assistant picks an icon and converts to its owner's units. A channel needs none.
_DEVICE_CLASSES = {
    "temperature": "temperature",
    "humidity": "humidity",
    "soil": "moisture",
    "rain": "precipitation",
    "wind": "wind_speed",
    "solar": "irradiance",
}
_LONGEST_STATE = 255  # that Home Assistant takes


class Messages:
    def __init__(self, settings: Settings) -> None:
        self._prefix = settings.mqtt_prefix
        self._discovery = f"{settings.mqtt_discovery_prefix}/sensor/{self._prefix}"
        self._link = {"configuration_url": settings.public_url} if settings.public_url else {}
        self._origin = {"name": "Dewline", "sw_version": version("dewline")}
        self.status_topic = f"{self._prefix}/status"
        # They match whatever `of` may give, or gave in an earlier run.
        self.filters = [*(f"{self._prefix}/{kind}/+" for kind in get_args(Kind)), f"{self._discovery}/+/config"]

    def of(self, states: Iterable[State]) -> dict[str, str]:
        """Payloads by topic. A state comes before its sensors, so that none starts without its value."""
        payloads: dict[str, Any] = {}
        for state in states:
            topic = f"{self._prefix}/{state.kind}/{state.id}"
            payloads[topic] = state.body
            for value in state.values:
                # Home Assistant allows fewer characters in this id than a station's or a target's may have.
                unique = hashlib.sha256(json.dumps([topic, *value.path]).encode()).hexdigest()[:20]
                sensor = self._sensor(state, topic, value)
                payloads[f"{self._discovery}/{unique}/config"] = {"unique_id": f"dewline_{unique}", **sensor}
        return {topic: json.dumps(each, ensure_ascii=False) for topic, each in payloads.items()}

    def _sensor(self, state: State, topic: str, value: Value) -> dict[str, Any]:
        found = _lookup(value.path)
        has_value = f"{{{{ '{ONLINE}' if value_json.available and {found} is not none else '{OFFLINE}' }}}}"
        sensor = {
            "name": value.name,
            "state_topic": topic,
            "value_template": f"{{{{ {found} }}}}",
            "availability": [{"topic": self.status_topic}, {"topic": topic, "value_template": has_value}],
            "availability_mode": "all",
            "device": {"identifiers": [topic], "name": state.name, "manufacturer": "Dewline", **self._link},
            "origin": self._origin,
        }
        if value.details:
            details = ", ".join(f"'{key}': {_lookup((*value.path[:-1], key))}" for key in value.details)
            sensor |= {"json_attributes_topic": topic, "json_attributes_template": f"{{{{ {{{details}}} | tojson }}}}"}
        if channel := value.channel:
            sensor |= {"device_class": _DEVICE_CLASSES[channel.id]} if channel.id in _DEVICE_CLASSES else {}
            shown = {"unit_of_measurement": channel.unit, "suggested_display_precision": channel.decimals}
            return sensor | shown | {"state_class": "measurement"}
        if value.options:
            return sensor | {"device_class": "enum", "options": value.options}
        return sensor | {"value_template": f"{{{{ {found} | truncate({_LONGEST_STATE}, leeway=0) }}}}"}


def _lookup(path: Iterable[str]) -> str:
    """As an expression in a template."""
    return "value_json" + "".join(f"[{json.dumps(key)}]" for key in path)
