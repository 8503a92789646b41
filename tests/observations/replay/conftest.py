import pytest

from dewline.fields import first_field
from dewline.observations.replay import files, importing
from tests.support.logs import NOW


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(files, "BLOCK_LINES", 16)


@pytest.fixture
def load(farm, tmp_path):
    """Imports a file with this content, and gives its summary."""
    farm.time = NOW

    def load(text, name="log.csv", station="north", progress=lambda _: None, pace=None, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        importer = importing.Importer(farm.hub, first_field, station=station, **{"tz": "UTC"} | options)
        done = [importer.store(each, progress, pace) for each in importer.plan(tmp_path / name)]
        return done[0] if len(done) == 1 else done

    return load
