#!/bin/sh
# Start Mosquitto with one user, dewline, whose password is MQTT_PASSWORD.
set -eu

: "${MQTT_PASSWORD:?Set MQTT_PASSWORD in .env}"
rm -f /mosquitto/data/users
mosquitto_passwd -c -b /mosquitto/data/users dewline "$MQTT_PASSWORD"
chown -R mosquitto:mosquitto /mosquitto/data
exec mosquitto -c /dewline/mosquitto.conf
