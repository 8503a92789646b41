"""MQTT out: readings and levels as retained messages, which Home Assistant discovers by itself."""
