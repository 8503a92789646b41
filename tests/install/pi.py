"""A folder in which the Pi guide's commands run in a real shell, on a real wheel."""

import os
import pty
import re
import runpy
import shutil
import signal
import subprocess
import sys
import sysconfig
import termios
from pathlib import Path

from tests.support.serial import Station, frame
from tests.support.servers import free_port
from tests.support.waiting import until

_FOLDERS = re.compile(r"(?<![\w/])/(opt/dewline|var/lib/dewline|media/usb|mnt/usb)")
_SHELL_STAND_INS = {"apt": "", "systemd-sysusers": "", "id": 'echo "$USER"', "runuser": 'exec sudo "$@"'}


class Pi:
    def __init__(self, root):
        self.root, self.port, self._frames = root, free_port(), 0
        self.home, self.data = root / "home/ana", root / "var/lib/dewline"
        # The installer checks that it may enter each folder on the way to its Python.
        for folder in ("/home/ana", "/bin", "/packages", "/run/systemd/system", "/media/usb", sys.base_prefix, root):
            (root / Path(folder).relative_to("/")).mkdir(parents=True, exist_ok=True)
        root.chmod(0o755)
        for package in Path(sysconfig.get_path("purelib")).iterdir():
            if "dewline" not in package.name and package.name != "__pycache__":
                (root / "packages" / package.name).symlink_to(package)
        copy = shutil.copy(Path(__file__).with_name("stand_ins.py"), root / "packages")
        self._stand_ins = runpy.run_path(str(copy))
        in_python = ("sudo", "systemctl", "avrdude", "python3")
        scripts = _SHELL_STAND_INS | {name: f'exec {sys.executable} -S {copy} {name} "$@"' for name in in_python}
        for name, script in scripts.items():
            (root / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (root / "bin" / name).chmod(0o755)
        self._environment = {name: os.environ[name] for name in ("https_proxy", "no_proxy")} | {
            "PATH": f"{root}/bin:{root}/usr/local/bin:/usr/bin:/bin",
            "HOME": str(self.home),
            "USER": "ana",
            "LANG": "C.UTF-8",
            "PIP_NO_INDEX": "1",
        }
        self.board = Station(root / "ttyACM0")

    def run(self, script, answers=None, check=True):
        """What the script prints. With `answers` it has a terminal, and each is typed once its question shows."""
        script = _FOLDERS.sub(rf"{self.root}/\1", script)
        keyboard, terminal = pty.openpty()
        screen = self.root / "screen"
        with screen.open("w") as output:
            shell = subprocess.Popen(
                ["bash", "-e", "-c", script],
                cwd=self.home,
                env=self._environment,
                stdin=terminal if answers else subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

        def is_asked(question):
            """A question for a secret discards what was typed before it turned the echo off."""
            shown, is_secret = screen.read_text(), not termios.tcgetattr(terminal)[3] & termios.ECHO
            return question in shown and (is_secret or shown.endswith(": "))

        try:
            for question, answer in (answers or {}).items():
                until(lambda text=question: is_asked(text) or shell.poll() is not None, question, 120)
                assert question in screen.read_text(), screen.read_text()
                os.write(keyboard, f"{answer}\n".encode())
            assert shell.wait(240) == 0 or not check, f"{script}\n{screen.read_text()}"
        finally:
            if shell.poll() is None:
                os.killpg(shell.pid, signal.SIGKILL)
                shell.wait()
            os.close(keyboard)
            os.close(terminal)
        return screen.read_text()

    @property
    def is_running(self):
        return self._stand_ins["running"]() is not None

    def cut_power(self):
        self._stand_ins["stop"](signal.SIGKILL)

    def next_frame(self, **values):
        self._frames += 1
        self.board.send(frame(self._frames, **values))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut_power()
        self.board.unplug()
