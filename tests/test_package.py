import subprocess
import sys
import tarfile
import urllib.request
import zipfile
from pathlib import Path

from scripts.version import version
from tests.support import running
from tests.support.servers import free_port

ROOT = Path(__file__).parent.parent


def build(kind, source, folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder], cwd=source, check=True)
    (built,) = folder.iterdir()
    return built


def test_a_wheel_made_from_the_sdist_serves_its_own_dashboard_and_risk(tmp_path):
    with tarfile.open(build("sdist", ROOT, tmp_path / "sdist")) as sdist:
        assert not [name for name in sdist.getnames() if "node_modules" in name]
        sdist.extractall(tmp_path / "source", **({"filter": "data"} if hasattr(tarfile, "data_filter") else {}))
    (source,) = (tmp_path / "source").iterdir()
    site = tmp_path / "site"
    with zipfile.ZipFile(build("wheel", source, tmp_path / "wheel")) as wheel:
        wheel.extractall(site)

    first = {"PYTHONPATH": str(site)}
    where = "import dewline, dewline_edge; print(dewline.__file__, dewline_edge.__file__)"
    found = subprocess.check_output([sys.executable, "-c", where], env=running.environment(**first), text=True)
    assert found.count(str(site)) == 2

    data, port = tmp_path / "data", free_port()
    done = running.call(data, "replay", ROOT / "tests/logs/minicom-frame.log", "--station", "s", **first)
    assert done.returncode == 0, done.stderr
    with running.start(data, "serve", "--port", port, **first) as server:
        fields = running.wait_for(lambda: running.get(port, "/fields"), "the API", server)
        assert [field["level"] for field in fields["items"]] == ["unknown"]
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/") as reply:
            assert b"/_next/static/" in reply.read()


def test_the_version_changes_with_the_sources_and_not_with_what_is_built(tmp_path):
    (tmp_path / "backend/__pycache__").mkdir(parents=True)
    (tmp_path / "backend/a.py").write_text("1")
    first = version(tmp_path)
    (tmp_path / "backend/__pycache__/a.pyc").write_text("1")
    assert version(tmp_path) == first
    (tmp_path / "backend/a.py").write_text("2")
    assert version(tmp_path) != first
