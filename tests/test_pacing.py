import threading
from types import SimpleNamespace

import pytest

from dewline import pacing


def test_it_rests_between_items_for_twice_their_work_and_not_after_the_last(monkeypatch):
    clock = SimpleNamespace(worked=0.0, rests=[])
    monkeypatch.setattr(pacing, "time", SimpleNamespace(thread_time=lambda: clock.worked, sleep=clock.rests.append))
    for seconds in pacing.paced([1, 0.5, 7]):
        clock.worked += seconds
    assert clock.rests == pytest.approx([0, 2, 1])


def test_work_that_can_wait_starts_no_item_while_another_job_has_its_turn():
    done = []
    later = threading.Thread(target=lambda: done.extend(pacing.paced(["forecast"])))

    def hourly(_):
        later.start()
        later.join(0.1)
        done.append("hourly")

    pacing.in_turn(hourly)(None)
    later.join()
    assert done == ["hourly", "forecast"]
