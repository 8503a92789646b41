"""Apprise URLs for ntfy, Telegram and e-mail, made from what a grower can be asked."""

import json
import re
import secrets
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import SplitResult, quote, urlencode, urlsplit

from dewline import fetching
from dewline.errors import BadInput, Failure
from dewline.text import EASY_TO_TYPE

Kind = Literal["ntfy", "telegram", "email", "apprise"]

NTFY_SERVER = "https://ntfy.sh"
TELEGRAM_API = "https://api.telegram.org"
TOPIC_LENGTH = 20  # whoever guesses the topic can read the alerts
_MAIL_ADDRESS = re.compile(r"[^@\s,;<>]+@((?:[\w-]+\.)+[\w-]+)")


class Answers(NamedTuple):
    """`secret` is the bot's token, the mail account's password, or a whole Apprise URL."""

    kind: Kind
    secret: str | None = None
    server: str | None = None
    chat: str | None = None
    account: str | None = None
    to: str | None = None


class Subscription(NamedTuple):
    """What a phone needs to follow a new ntfy topic."""

    server: str
    topic: str

    @property
    def link(self) -> str:
        return f"{self.server}/{self.topic}"

    @property
    def app_link(self) -> str:
        scheme, _, host = self.server.partition("://")
        return f"ntfy://{host}/{self.topic}" + ("" if scheme == "https" else "?secure=false")


def url_for(answers: Answers, ca_file: Path | None) -> tuple[str, Subscription | None]:
    secret = (answers.secret or "").strip()
    match answers.kind:
        case "ntfy":
            return _ntfy(answers.server or NTFY_SERVER)
        case "telegram":
            return _telegram(secret, (answers.chat or "").strip(), ca_file), None
        case "email":
            return _email((answers.account or "").strip(), secret, (answers.to or "").strip(), answers.server), None
        case "apprise":
            return secret, None


def _ntfy(server: str) -> tuple[str, Subscription]:
    parts = _server(server, "https", "http", example=NTFY_SERVER)
    topic = "dewline-" + "".join(secrets.choice(EASY_TO_TYPE) for _ in range(TOPIC_LENGTH))
    # "private" tells Apprise that the host is a server, and not one more topic on ntfy.sh.
    url = f"{'ntfys' if parts.scheme == 'https' else 'ntfy'}://{parts.netloc}/{topic}?mode=private"
    return url, Subscription(f"{parts.scheme}://{parts.netloc}", topic)


def _telegram(token: str, chat: str, ca_file: Path | None) -> str:
    if not re.fullmatch(r"[0-9]+:[A-Za-z0-9_-]+", token):
        raise BadInput("error.target.bot_token")
    if chat and not re.fullmatch(r"-?[0-9]{1,32}|@[A-Za-z][A-Za-z0-9_]+", chat):
        raise BadInput("error.target.chat")
    return f"tgram://{token}/{chat or _find_chat(token, ca_file)}"


def _find_chat(token: str, ca_file: Path | None) -> int:
    """The one chat that has written to the bot. Apprise would ask at each send, but Telegram soon forgets."""
    try:
        status, body = fetching.get(f"{TELEGRAM_API}/bot{token}/getUpdates", ca_file)
    except Failure as error:
        raise Failure("error.target.telegram_unreachable", problem=error.message) from None
    if status in (401, 404):
        raise BadInput("error.target.bot_token")
    try:
        chats = {int(each["message"]["chat"]["id"]) for each in json.loads(body)["result"] if "message" in each}
    except (ValueError, LookupError, TypeError):
        raise Failure("error.target.telegram_unreachable", problem=f"HTTP {status}") from None
    if not chats:
        raise BadInput("error.target.no_chat")
    if len(chats) > 1:
        raise BadInput("error.target.many_chats", chats=[str(each) for each in sorted(chats)])
    return chats.pop()


def _email(account: str, password: str, to: str, server: str | None) -> str:
    """Always over TLS. With no server, Apprise knows those of the large providers, and otherwise tries the domain."""
    for address in (account, to or account):
        if not _MAIL_ADDRESS.fullmatch(address):
            raise BadInput("error.target.mail_address")
    if not password:
        raise BadInput("error.target.mail_password")
    password = password.replace("%", "%25")  # Apprise decodes it twice
    host, query = account.partition("@")[2], {"user": account, "pass": password, "from": account, "to": to or account}
    if server:
        parts = _server(server, "smtp", example="smtp.example.com:587")
        host = f"{host}:{parts.port or 587}"
        query |= {"smtp": parts.hostname or "", "mode": "ssl" if parts.port == 465 else "starttls"}
    return f"mailtos://{host}?{urlencode(query, quote_via=quote)}"


def _server(text: str, *schemes: str, example: str) -> SplitResult:
    """A host and perhaps a port. The first scheme is assumed."""
    text = text.strip().rstrip("/")
    found = re.fullmatch(r"(?:(\w+)://)?([A-Za-z0-9][A-Za-z0-9.-]*(?::([0-9]{1,5}))?)", text)
    if not found or (scheme := (found[1] or schemes[0]).lower()) not in schemes or not 0 < int(found[3] or 1) < 2**16:
        raise BadInput("error.target.server", example=example)
    return urlsplit(f"{scheme}://{found[2].lower()}")
