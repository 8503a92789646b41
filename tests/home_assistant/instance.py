"""Home Assistant's core and its MQTT integration, with no YAML. Run by its own Python: FOLDER PORT PASSWORD.

It keeps FOLDER/shown.json up to date with its devices and sensors. Its web server is left out, and so is all that would
search the network or call a service.
"""

import asyncio
import json
import logging
import sys
from pathlib import Path
from types import MappingProxyType

from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.helpers import device_registry


async def main(folder, port, password):
    (folder / "configuration.yaml").touch()
    hass = core.HomeAssistant(str(folder))
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await loader.async_get_custom_components(hass)
    assert await bootstrap.async_load_base_functionality(hass)
    for name in ("http", "file_upload"):
        hass.config.components.add(name)
    await hass.async_start()
    entry = config_entries.ConfigEntry(
        domain="mqtt",
        title="Mosquitto",
        data={"broker": "127.0.0.1", "port": port, "username": "farm", "password": password, "protocol": "5"},
        version=2,
        minor_version=1,
        source="user",
        options={},
        unique_id=None,
        discovery_keys=MappingProxyType({}),
        subentries_data=None,
    )
    await hass.config_entries.async_add(entry)
    assert entry.state is config_entries.ConfigEntryState.LOADED

    while True:
        devices = device_registry.async_entries_for_config_entry(device_registry.async_get(hass), entry.entry_id)
        sensors = {each.entity_id: {"state": each.state, **each.attributes} for each in hass.states.async_all()}
        (folder / "next.json").write_text(json.dumps({"devices": [each.name for each in devices], "sensors": sensors}))
        (folder / "next.json").replace(folder / "shown.json")
        await asyncio.sleep(0.1)


logging.basicConfig(level=logging.WARNING)
asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]))
