# A Dewline hub with RabbitMQ and Redis. docs/installer/compose.md shows how to start it.

x-role: &role
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: json-file
    options: {max-size: 5m, max-file: "2"}
  # A role touches this file each second while its loop turns.
  healthcheck:
    test: [CMD-SHELL, 'find "$$WATCHDOG_FILE" -mmin -1 | grep -q .']
    interval: 15s
    start_period: 60s
  # No role needs the others to be up: each waits for them, and a bridge spools meanwhile.
  depends_on: [rabbitmq]

x-bridge-environment: &bridge-environment
  WATCHDOG_FILE: /tmp/alive
  DEWLINE_DATA: /data
  DEWLINE_TZ: ${DEWLINE_TZ:?Set DEWLINE_TZ in .env to your time zone, such as America/Sao_Paulo}
  DEWLINE_AMQP_URL: amqp://dewline:${RABBITMQ_PASSWORD:?Set RABBITMQ_PASSWORD in .env}@rabbitmq:5672/%2F

x-hub-environment: &hub-environment
  <<: *bridge-environment
  DEWLINE_REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379/0
  DEWLINE_MQTT_URL: ${DEWLINE_MQTT_URL:-}
  DEWLINE_MQTT_PUBLISH: ${DEWLINE_MQTT_PUBLISH:-}
  DEWLINE_MQTT_PREFIX: ${DEWLINE_MQTT_PREFIX:-}
  DEWLINE_MQTT_DISCOVERY_PREFIX: ${DEWLINE_MQTT_DISCOVERY_PREFIX:-}
  DEWLINE_CROP: ${DEWLINE_CROP:-}
  DEWLINE_LANGUAGE: ${DEWLINE_LANGUAGE:-}
  DEWLINE_PUBLIC_URL: ${DEWLINE_PUBLIC_URL:-}
  DEWLINE_ALERTS_TARGETS: ${DEWLINE_ALERTS_TARGETS:-}

x-hub-role: &hub-role
  <<: *role
  environment: *hub-environment
  volumes: ["hub:/data"]
  depends_on: [rabbitmq, redis]

services:
  rabbitmq:
    image: rabbitmq:4-alpine
    hostname: rabbitmq # its queues are stored under this name
    restart: unless-stopped
    logging: *logging
    environment:
      RABBITMQ_DEFAULT_USER: dewline
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?Set RABBITMQ_PASSWORD in .env}
    volumes: ["rabbitmq:/var/lib/rabbitmq"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "5672"]
      interval: 15s
      start_period: 60s

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    logging: *logging
    # Only a cache, so nothing is saved.
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
      - --save
      - ""
      - --maxmemory
      - 256mb
      - --maxmemory-policy
      - allkeys-lru
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 15s

  # For devices that send by MQTT, if you have no broker. It does not start without MQTT_PASSWORD.
  mosquitto:
    image: eclipse-mosquitto:2
    profiles: [mqtt]
    restart: unless-stopped
    logging: *logging
    environment:
      MQTT_PASSWORD: ${MQTT_PASSWORD:-}
    command: [sh, /dewline/start.sh]
    volumes: ["./deploy/mosquitto:/dewline:ro", "mosquitto:/mosquitto/data"]
    ports: ["${MQTT_ADDRESS:-127.0.0.1:1883}:1883"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "1883"]
      interval: 15s

  ingest:
    <<: *hub-role
    command: [ingest]

  worker:
    <<: *hub-role
    command: [worker]

  web:
    <<: *hub-role
    command: [serve]
    environment:
      <<: *hub-environment
      DEWLINE_HOST: 0.0.0.0
      DEWLINE_PASSWORD: ${DEWLINE_PASSWORD:?Set DEWLINE_PASSWORD in .env to a password for the dashboard}
    ports: ["${DASHBOARD_ADDRESS:-127.0.0.1:8000}:8000"]

  simulator:
    <<: *role
    profiles: [simulated]
    command: [demo, --bridge]
    environment: *bridge-environment
    volumes: ["simulator:/data"]

  bridge:
    <<: *role
    profiles: [serial]
    command: [bridge]
    environment:
      <<: *bridge-environment
      DEWLINE_SERIAL: /host${SERIAL_DEVICE:-/dev/ttyACM0}
      # The default, the host name, would change with each new container.
      DEWLINE_STATION: ${DEWLINE_STATION:-station}
    # With `devices`, Docker would not start the container while the board is absent, nor try again. So it sees the
    # host's devices come and go, and may open these: ttyACM*, ttyUSB*, and the Pi's own ttyAMA* and ttyS0.
    device_cgroup_rules: ["c 166:* rw", "c 188:* rw", "c 204:* rw", "c 4:64 rw"]
    group_add: ["${SERIAL_GROUP:-20}"]
    volumes: ["spool:/data", "/dev:/host/dev:ro"]

volumes:
  hub:
  mosquitto:
  rabbitmq:
  simulator:
  spool:
