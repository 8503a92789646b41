"""What makes a folder pass for a Pi. It is copied there, and uses only the standard library until Dewline runs."""

import contextlib
import importlib.util
import os
import pwd
import re
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
HOME = ROOT / "var/lib/dewline"
PID = ROOT / "run/dewline.pid"
# What the real sudo and systemd pass on, and the test's own way of keeping off the network.
KEPT = ("PATH", "HOME", "LANG", "PIP_NO_INDEX", "https_proxy", "no_proxy")


def _bare(user):
    return {name: os.environ[name] for name in KEPT if name in os.environ} | {"USER": user}


def sudo(*words):
    words, user, keep = list(words), "root", False
    while words[0].startswith("-"):
        flag = words.pop(0)
        assert flag in ("-E", "-H", "-u", "--"), flag
        keep |= flag == "-E"
        user = words.pop(0) if flag == "-u" else user
    os.execvpe(words[0], words, (dict(os.environ) if keep else {}) | _bare(user) | {"SUDO_USER": os.environ["USER"]})


def running():
    """The service's process id, or None."""
    with contextlib.suppress(OSError):
        pid = int(PID.read_text())
        return None if ") Z " in Path(f"/proc/{pid}/stat").read_text() else pid


def stop(how=signal.SIGTERM):
    if pid := running():
        os.killpg(pid, how)
    while running():
        time.sleep(0.02)
    PID.unlink(missing_ok=True)


def _start():
    """Run the unit's command, and wait until it says that it is ready, as Type=notify does."""
    unit = dict(re.findall(r"^(\w+)=(.*)$", (ROOT / "etc/systemd/system/dewline.service").read_text(), re.MULTILINE))
    journal = ROOT / "journal"
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notices:
        notices.bind(f"{folder}/notify")
        notices.settimeout(0.1)
        with journal.open("ab") as log:
            child = subprocess.Popen(
                shlex.split(unit["ExecStart"]),
                env=_bare(unit["User"]) | {"NOTIFY_SOCKET": f"{folder}/notify"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        PID.write_text(str(child.pid))
        while child.poll() is None:
            with contextlib.suppress(TimeoutError):
                if b"READY=1" in notices.recv(4096):
                    return
    sys.exit(f"The service did not start:\n{journal.read_text()}")


def systemctl(verb, *units):
    if verb == "is-active":
        sys.exit(0 if running() else 3)
    if os.environ["USER"] != "root":
        sys.exit("Access denied")
    if {"dewline", "dewline.service"} & set(units):
        if verb in ("stop", "restart") or (verb == "disable" and "--now" in units):
            stop()
        if verb in ("start", "restart") and not running():
            _start()


def avrdude(*words):
    if running():
        sys.exit("avrdude: stk500_getsync(): not in sync")
    (ROOT / "board.hex").write_text(Path(words[words.index("-U") + 1].split(":")[2]).read_text())
    (ROOT / "board.options").write_text(" ".join(words))


def python3(*words):
    """A new environment finds pip and Dewline's dependencies in the tests' own, so that nothing is downloaded."""
    assert words[:2] == ("-m", "venv")
    subprocess.run([sys.executable, *words, "--without-pip"], check=True)
    venv = Path(words[2])
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "pi.pth").write_text(f"{ROOT / 'packages'}\nimport stand_ins; stand_ins.confine()\n")
    (venv / "bin/pip").write_text(f'#!/bin/sh\nexec {venv}/bin/python -m pip "$@"\n')
    (venv / "bin/pip").chmod(0o755)


def confine():
    """Give the commands that look at the whole computer this folder instead, with made-up users."""
    words = sys.orig_argv[1:]
    if "pip" in words or not {"install", "uninstall", "flash", "doctor"} & set(words):
        return
    try:
        _confine()
    except Exception as error:  # Python would print it and carry on, with the real /etc
        print(f"Cannot confine Dewline: {error!r}", file=sys.stderr)
        os._exit(1)


def _confine():
    from dewline_edge.clock import SystemClock

    # The first release kept its installer under another name.
    package = "dewline.install" if importlib.util.find_spec("dewline.install") else "dewline.system"
    importlib.import_module(f"{package}.service").HOME = HOME
    machine = importlib.import_module(f"{package}.machine").Machine
    account = pwd.struct_passwd(("dewline", "x", 990, 990, "", str(HOME), ""))
    machine.at = lambda _, path: Path(path) if Path(path).is_relative_to(ROOT) else ROOT / Path(path).relative_to("/")
    machine.user = lambda _, name: account if name == "dewline" and HOME.exists() else None
    machine.owner = lambda self, path: "dewline" if self.at(path).is_relative_to(HOME) else "root"
    machine._hand_over = lambda _, descriptor, mode, owner: os.fchmod(descriptor, mode)
    os.geteuid = lambda: 0 if os.environ["USER"] == "root" else account.pw_uid
    SystemClock.synced = lambda _: not (ROOT / "no-network").exists()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
