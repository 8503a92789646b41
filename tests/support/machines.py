"""A computer under a temporary folder. Its users are made up, and commands are noted and never run."""

import os
import pwd
from pathlib import Path

from dewline.errors import Failure
from dewline.install.machine import Machine
from dewline.install.service import Program


class FakeMachine(Machine):
    def __init__(self, root):
        super().__init__(root)
        root.mkdir(exist_ok=True)
        root.chmod(0o755)
        self.users = {"root": pwd.struct_passwd(("root", "x", 0, 0, "", "/root", ""))}
        self.group_names = {20: "dialout"}
        self.owners = {}
        self.ran = []
        self.failing = None

    def add_user(self, name, home):
        self.users[name] = pwd.struct_passwd((name, "x", 5000 + len(self.users), 5000, "", home, ""))

    def add_program(self, folder):
        venv = Path(folder, ".venv")
        self.at(venv / "bin").mkdir(parents=True)
        self.at(venv / "bin/python").touch(0o755)
        return Program(venv / "bin/python", (venv,))

    def user(self, name):
        return self.users.get(name)

    def groups(self):
        return self.group_names

    def owner(self, path):
        return self.owners.get(self.at(path).stat().st_ino, "root")

    def give(self, path, owner):
        self.owners[self.at(path).stat().st_ino] = owner

    def _run(self, command, stdin, hint):
        self.ran.append((command, stdin))
        if self.failing in command:
            raise Failure("it failed")
        if command[0] == "systemd-sysusers":
            self.add_user("dewline", "/var/lib/dewline")

    def commands(self):
        return [" ".join(command) for command, _ in self.ran]

    def _hand_over(self, descriptor, mode, owner):
        super()._hand_over(descriptor, mode, None)
        assert owner is None or owner in self.users
        self.owners[os.fstat(descriptor).st_ino] = owner or "root"
