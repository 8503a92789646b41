# Publishes RabbitMQ for bridges on other computers. This port has no TLS, so give it the address of a VPN.
# Name it in .env, so that no command leaves it out: COMPOSE_FILE=docker-compose.yml:deploy/compose.broker.yml

services:
  rabbitmq:
    ports: ["${BROKER_ADDRESS:?Set BROKER_ADDRESS in .env to the address and port to listen on, such as 10.0.0.1:5672}:5672"]
