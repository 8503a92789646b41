#!/bin/sh
# Install those of the named Debian packages that are missing, saying so first. Exits 1 if it cannot.
set -eu

command -v dpkg-query >/dev/null || { echo "This is not Debian. Install the like of these yourself: $*"; exit 1; }
missing=
for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing Debian packages:$missing"
case $missing in *rabbitmq-server* | *redis-server* | *mosquitto* | *caddy*)
    echo "Debian may start RabbitMQ, Redis, Mosquitto and Caddy as services. The tests start their own, so you can disable those." ;;
esac
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
# shellcheck disable=SC2086
$sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing ||
    { echo "Could not install:$missing"; exit 1; }
