import pytest

from dewline.demo.simulation import Sample, Station
from tests.support.recordings import LOGS, RECORDINGS


@pytest.mark.parametrize("name", RECORDINGS)
def test_its_frames_are_those_recorded_from_the_firmware(name):
    _, boots = RECORDINGS[name]
    frames = []
    for boot, samples in enumerate(boots, start=1):
        frames += map(Station(boot).frame, samples)
    assert b"".join(frames) == (LOGS / name).read_bytes()


def test_there_is_no_minus_zero():
    assert b",t=0.0," in Station().frame(Sample(-0.04, 90, 0, 0))
