"""A request that is sent again with its Idempotency-Key is stored once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from dewline.times import DAY, HOUR
from tests.support.api import client_of
from tests.support.farm import fair

RECORDS = "/api/v1/fields/north/records"
RAIN = {"kind": "rain", "value": 5}


@pytest.fixture
def post(farm):
    farm.measure(fair, HOUR)
    client = client_of(farm.hub)
    return lambda key, body=RAIN: client.post(RECORDS, json=body, headers={"Idempotency-Key": key})


def test_a_retry_gets_the_first_reply_even_while_that_is_under_way(farm, post):
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(post, "aaa"))
    assert {(each.status_code, each.json["id"]) for each in replies} == {(201, 1)}
    assert post("b").json["id"] == 2
    farm.time += DAY + 1
    assert post("a").json["id"] == 3


def test_a_key_is_not_used_up_by_a_refusal_nor_good_for_other_values(farm, post):
    assert post("a", RAIN | {"value": 900}).status_code == 400
    assert post("a").status_code == 201
    assert post("a", RAIN | {"value": 6}).json["code"] == "saved_otherwise"
    assert len(farm.export("records")) == 1


def test_a_change_is_remembered_even_if_its_reply_was_never_made(farm, post, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("dewline.web.routing.Call.run_pending_jobs", lambda _: 1 / 0)
        assert post("a").status_code == 500
    assert post("a").json["code"] == "saved_already"
    assert len(farm.export("records")) == 1
