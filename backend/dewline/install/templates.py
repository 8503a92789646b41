"""The text of the files that `dewline install` writes."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

MARK = "# Written by `dewline install`, which replaces it each time."
SYSTEM_USER = MARK + '\nu {name} - "Dewline" {home}\n'
# journald reads its files in the order of their names: Pi OS's is 40, and raspi-config's, the user's own choice, is 80.
JOURNAL = f"""\
{MARK}
# Keeps the log on the card, so that it outlasts a power cut.
[Journal]
Storage=persistent
SystemMaxUse=100M
SyncIntervalSec=1m
"""

# Vendor and product. The makers of USB serial chips sell them for modems too, so only their usual product is claimed.
BOARDS = (("2341", "*"), ("2a03", "*"), ("1a86", "7523"), ("0403", "6001"), ("10c4", "ea60"))


def unit(command: Sequence[str], user: str, group: str, writable: Iterable[Path], readable: Iterable[Path]) -> str:
    """`readable` are folders of the program that the sandbox would otherwise hide."""
    binds = [f"BindPaths={_word(f'-{path}')}" for path in writable]
    binds += [f"BindReadOnlyPaths={_word(f'-{path}')}" for path in readable]
    program, *arguments = command
    start = " ".join([_word(program), *(_word(argument.replace("$", "$$")) for argument in arguments)])
    bound = "\n".join(binds)
    return f"""\
{MARK}
# Keep changes of your own apart, with `systemctl edit dewline`.
[Unit]
Description=Dewline, early warning of crop pests and diseases
# It waits for neither the network nor the clock: lines are spooled at once and re-timed later.
After=network.target
StartLimitIntervalSec=0

[Service]
Type=notify
ExecStart={start}
SyslogIdentifier=dewline
User={user}
SupplementaryGroups={group}
UMask=0027
Restart=always
RestartSec=5
# If the kernel kills a user's job for its memory, the hub goes on.
OOMPolicy=continue
# Only the hub is told to stop. A job's process ends with it, so its run is redone, and does not count as failed.
KillMode=mixed
# An upgrade may have to migrate a large database on a slow card.
TimeoutStartSec=600
TimeoutStopSec=15
WatchdogSec=60

ProtectSystem=strict
ProtectHome=tmpfs
{bound}
# For backups on a USB drive.
ReadWritePaths=-/media -/mnt
PrivateTmp=yes
NoNewPrivileges=yes
CapabilityBoundingSet=
RestrictSUIDSGID=yes
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
LockPersonality=yes
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
ProtectProc=invisible
# The bridge asks adjtimex whether the clock is synchronised. With no capability, it cannot set it.
SystemCallFilter=@system-service @clock
SystemCallErrorNumber=EPERM

[Install]
WantedBy=multi-user.target
"""


def udev_rules(group: str, boards: Iterable[tuple[str, str]]) -> str:
    rules = "".join(
        f'SUBSYSTEM=="tty", ATTRS{{idVendor}}=="{vendor}", ATTRS{{idProduct}}=="{product}", '
        f'GROUP="{group}", MODE="0660", ENV{{ID_MM_DEVICE_IGNORE}}="1"\n'
        for vendor, product in boards
    )
    return f"{MARK}\n# Lets the group {group} open an Arduino's port, and keeps ModemManager away from it.\n{rules}"


def launcher(program: Sequence[str], user: str, data: Path) -> str:
    dewline = shlex.join(program)
    return f"""\
#!/bin/sh
{MARK}
# Runs commands on the service's data, as the service's user.
case "$1" in
    demo) exec {dewline} "$@" ;;
    flash | install | uninstall) user=root ;;
    *) user={user} ;;
esac
if [ "$(id -un)" != "$user" ]; then
    # sudo drops variables unless told. It would log the value of any that was named, and some hold passwords.
    env | grep -q '^DEWLINE_' && exec sudo -E -H -u "$user" -- "$0" "$@"
    exec sudo -u "$user" -- "$0" "$@"
fi
exec {dewline} --data {shlex.quote(str(data))} "$@"
"""


def _word(text: str) -> str:
    """One word of a unit file, where % starts a specifier."""
    text = text.replace("%", "%%")
    return f'"{text}"' if " " in text else text
