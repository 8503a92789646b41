"""The guided choices, as Apprise reads their URLs."""

import json

import apprise
import pytest

from dewline.alerts import guided
from dewline.alerts.guided import Answers
from dewline.errors import BadInput
from tests.support.outside import Web

pytestmark = pytest.mark.filterwarnings("ignore:.*imghdr:DeprecationWarning")  # as Apprise loads its services

TOKEN = "123456:AAH-made_up"


def service_for(*kind, **answers):
    return apprise.Apprise.instantiate(guided.url_for(Answers(*kind, **answers), None)[0])


@pytest.fixture
def telegram(monkeypatch):
    class Telegram(Web):
        chats = ()

        def reply(self, request):
            if request.path != f"/bot{TOKEN}/getUpdates":
                return 401, b'{"ok": false}'
            updates = [{"message": {"chat": {"id": chat}}} for chat in self.chats]
            return 200, json.dumps({"ok": True, "result": [{"my_chat_member": {}}, *updates]}).encode()

    with Telegram() as telegram:
        monkeypatch.setattr(guided, "TELEGRAM_API", f"http://{telegram.host}")
        yield telegram


def test_ntfy_gets_a_topic_of_its_own_each_time():
    (url, subscription), (other, _) = (guided.url_for(Answers("ntfy"), None) for _ in range(2))
    service = apprise.Apprise.instantiate(url)
    assert (service.secure, service.host, service.topics) == (True, "ntfy.sh", [subscription.topic])
    assert subscription.link == f"https://ntfy.sh/{subscription.topic}"
    assert url != other


def test_telegrams_chat_is_the_one_that_wrote_to_the_bot(telegram):
    for telegram.chats, complaint in (((), "Nobody has written"), ((7, -9), "Several chats .* -9, 7")):
        with pytest.raises(BadInput, match=complaint):
            service_for("telegram", TOKEN)
    with pytest.raises(BadInput, match="not a bot's token"):
        service_for("telegram", "1:revoked")
    telegram.chats = (7, 7)
    assert guided.url_for(Answers("telegram", f" {TOKEN}\n"), None)[0] == f"tgram://{TOKEN}/7"
    assert service_for("telegram", TOKEN, chat="-100").targets == [(-100, None)]


@pytest.mark.parametrize("password", ["abcd efgh", "p@ss/w:o?r#d&x=+;ç", "100%41"])
@pytest.mark.parametrize(
    ("account", "server", "expected"),
    [
        ("ana+hub@gmail.com", None, ("smtp.gmail.com", 587, "starttls")),
        ("ana@farm.test", "mail.farm.test", ("mail.farm.test", 587, "starttls")),
        ("ana@gmail.com", "mail.farm.test:465", ("mail.farm.test", 465, "ssl")),
    ],
)
def test_mail_goes_over_tls_with_the_password_as_it_was_typed(password, account, server, expected):
    service = service_for("email", password, server, account=account, to="rui@farm.test")
    assert (service.smtp_host, service.port, service.secure_mode) == expected
    assert (service.user, service.password, service.targets[0][1]) == (account, password, "rui@farm.test")


@pytest.mark.parametrize(
    ("answers", "complaint"),
    [
        (Answers("ntfy", server="https://ntfy.farm.test/topic"), "no path"),
        (Answers("ntfy", server="farm.test:99999"), "should look like"),
        (Answers("telegram", "my_bot"), "not a bot's token"),
        (Answers("telegram", TOKEN, chat="Ana"), "is a number"),
        (Answers("email", "x", account="ana"), "one e-mail address"),
        (Answers("email", account="ana@farm.test"), "needs its password"),
    ],
)
def test_a_mistake_is_named(answers, complaint):
    with pytest.raises(BadInput, match=complaint):
        guided.url_for(answers, None)
