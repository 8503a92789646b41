"""The first release's source, from this copy's history."""

import subprocess

from tests.support.guides import ROOT
from tests.support.servers import program

COMMIT = "5b06047"


def unpack(folder):
    """Raises LookupError if the history does not hold it, as in a shallow clone."""
    archive = subprocess.run([program("git"), "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise LookupError("the first release is not in this copy's history")
    folder.mkdir()
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder
