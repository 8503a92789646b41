"""Dewline's version: the release's number, and a hash of the sources that go into the wheel.

pip skips a wheel or a git address whose version is already installed, so every change must give a new one. The hash is
of the files and not of a commit, so an sdist, a shallow clone and the Docker build, which has no git, all agree on it.
"""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

RELEASE = "0.2.0"
ROOT = Path(__file__).resolve().parent.parent

_SOURCES = ("pyproject.toml", "backend", "edge", "frontend", "firmware/Makefile", "firmware/dewline")
_GENERATED = ("__pycache__", "node_modules", "out", "generated", "next-env.d.ts", "tsconfig.tsbuildinfo")
_BUILT_DASHBOARD = Path("backend/dewline/web/dashboard")


def version(root: Path = ROOT) -> str:
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(root).as_posix() for source in _SOURCES for file in _files(root, source)):
        digest.update(name.encode() + b"\0" + hashlib.sha256((root / name).read_bytes()).digest())
    # The letter keeps a hash of digits alone from being read as a number, which would lose its leading zeros.
    return f"{RELEASE}+h{digest.hexdigest()[:10]}"


def _files(root: Path, source: str) -> Iterator[Path]:
    if (root / source).is_file():
        yield root / source
    for folder, folders, names in os.walk(root / source):
        folders[:] = [name for name in folders if _is_source(name) and Path(folder, name) != root / _BUILT_DASHBOARD]
        yield from (Path(folder, name) for name in names if _is_source(name))


def _is_source(name: str) -> bool:
    return not name.startswith(".") and name not in _GENERATED
