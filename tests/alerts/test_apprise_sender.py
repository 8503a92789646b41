"""Where Apprise's defaults would do harm. Services with a fixed address are only asked what they would send."""

import json
import threading

import apprise
import pytest

from dewline import settings
from dewline.alerts import apprise_sender, sending, wording
from dewline.alerts.outbox import Notification
from dewline.locales import render
from tests.support.farm import START
from tests.support.outside import Web

pytestmark = pytest.mark.filterwarnings("ignore:.*imghdr:DeprecationWarning")  # as Apprise loads its services

ADVICE = {"en": "Scout for rust now, and spray if you find it, as three wet nights in a row have favoured it. " * 4}


@pytest.fixture
def payload(tmp_path):
    def make(count=1, urgency=3):
        news = [Notification(str(n), START, urgency, {"en": f"Field {n}"}, [ADVICE], "/field/") for n in range(count)]
        return wording.merge(news, settings.load(tmp_path, {}, public_url="http://pi.test"), START)

    return make


def prepared(url, payload):
    service, given = apprise.Apprise.instantiate(url), payload._asdict() | {"timeout": sending.DEADLINE_SECONDS}
    apprise_sender.prepare(service, url, given)
    return service, apprise_sender.fitting_body(service, given)


class Ntfy(Web):
    """Refuses a topic that is a number with that code, in the form of ntfy's errors."""

    def reply(self, request):
        topic = json.loads(request.body)["topic"]
        if not topic.isdigit():
            return 200, b"{}"
        return int(topic[:3]), json.dumps({"code": int(topic), "http": int(topic[:3]), "error": "no"}).encode()

    def url(self, topic):
        return f"ntfy://{self.host}/{topic}?mode=private"


def test_an_answer_that_takes_longer_than_apprises_own_limit_is_waited_for(payload):
    class Slow(Web):
        def reply(self, request):
            threading.Event().wait(apprise.NotifyBase.socket_read_timeout + 0.5)
            return super().reply(request)

    with Slow() as slow:
        assert [problem for _, problem in sending.send({f"json://{slow.host}": payload()})] == [None]
        assert len(slow.requests) == 1


def test_ntfys_refusals_are_recognised_and_high_risk_rings_louder_than_cleared(payload):
    with Ntfy() as ntfy:
        sent = {ntfy.url(topic): payload(urgency=rank) for topic, rank in (("high", 3), ("mid", 2), ("cleared", 0))}
        problems = dict(sending.send(sent | {ntfy.url(code): payload() for code in (40301, 42908)}))
    assert "status 403" in render(problems[ntfy.url(40301)])
    assert "too many messages" in render(problems[ntfy.url(42908)])
    headers = {json.loads(each.body)["topic"]: each.headers for each in ntfy.requests}
    assert [headers[topic]["X-Priority"] for topic in ("high", "mid", "cleared")] == ["high", None, "low"]
    assert headers["high"]["X-Click"] == "http://pi.test/field/"


def test_an_option_that_the_url_gives_is_kept(payload):
    service, _ = prepared("ntfy://127.0.0.1/a?mode=private&priority=max&rto=2&overflow=split", payload(urgency=0))
    assert (service.priority, service.request_timeout, service.overflow_mode) == ("max", (45, 2), "split")


def test_telegram_is_silent_only_for_a_clearing(payload):
    assert [prepared("tgram://123:abc/1", payload(urgency=rank))[0].silent for rank in (0, 3)] == [True, False]


@pytest.mark.parametrize("url", ["discord://1234/abcd", "pover://user@token", "tgram://123:abc/1"])
@pytest.mark.parametrize("count", [1, 12, 500])
def test_a_batch_fits_the_service_and_keeps_its_link(payload, url, count):
    service, body = prepared(url, batch := payload(count))
    assert len(batch.title) + len(body) <= service.body_maxlen
    assert body.startswith(("Field 0\nScout", "Scout"))
    assert "http://pi.test/" in body
    assert count == 1 or body.count("Field ") == count or f"And {count - body.count('Field ')} more." in body


def test_a_service_with_a_limit_like_discords_takes_a_batch(payload, monkeypatch):
    class Discord(Web):
        def reply(self, request):
            return (400 if len(json.loads(request.body)["content"]) > 2000 else 200), b"{}"

    with Discord() as discord:
        service = apprise.Apprise.instantiate(url := "discord://1234/abcd")
        monkeypatch.setattr(service, "notify_url", f"http://{discord.host}")
        assert apprise_sender._send(service, url, payload(500)._asdict() | {"timeout": 45}) == {}
    assert discord.received[0]["content"].endswith("more.\nhttp://pi.test/alerts/")
