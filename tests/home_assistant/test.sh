#!/bin/sh
# Installs a real Home Assistant in an environment of its own, then runs the tests beside this file against it.
set -eu
cd "$(dirname "$0")/../.."
: "${HOME_ASSISTANT_VENV:=$PWD/.venv/home-assistant}" "${HOME_ASSISTANT_PYTHON:=python3.14}"
export HOME_ASSISTANT_VENV
wanted=homeassistant==2026.12.2

if [ "$wanted" != "$(cat "$HOME_ASSISTANT_VENV/requirements.txt" 2>/dev/null)" ]; then
    if ! "$HOME_ASSISTANT_PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 14, 2))' 2>/dev/null; then
        echo "Home Assistant needs Python 3.14.2 or later. Set HOME_ASSISTANT_PYTHON to one." >&2
        exit 1
    fi
    echo "Installing Home Assistant in $HOME_ASSISTANT_VENV"
    "$HOME_ASSISTANT_PYTHON" -m venv "$HOME_ASSISTANT_VENV"
    "$HOME_ASSISTANT_VENV/bin/pip" install --quiet "$wanted"
    # What its MQTT integration imports. Home Assistant would install these as it starts.
    "$HOME_ASSISTANT_VENV/bin/python" - <<'END' | "$HOME_ASSISTANT_VENV/bin/pip" install --quiet --requirement /dev/stdin
import json
from importlib.resources import files

for name in ("mqtt", "hassio"):
    manifest = json.loads((files("homeassistant") / "components" / name / "manifest.json").read_text())
    print(*manifest.get("requirements", ()), sep="\n")
END
    echo "$wanted" >"$HOME_ASSISTANT_VENV/requirements.txt"
fi

exec .venv/bin/pytest tests/home_assistant/test_*.py "$@"
