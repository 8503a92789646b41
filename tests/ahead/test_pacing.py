from types import SimpleNamespace

import pytest

from dewline.ahead import pacing


def test_it_rests_between_items_for_four_times_their_work_and_not_after_the_last(monkeypatch):
    clock = SimpleNamespace(worked=0.0, rests=[])
    monkeypatch.setattr(pacing, "time", SimpleNamespace(thread_time=lambda: clock.worked, sleep=clock.rests.append))
    for seconds in pacing.paced([1, 0.5, 7]):
        clock.worked += seconds
    assert clock.rests == pytest.approx([0, 4, 2])
