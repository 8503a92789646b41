"""The hub's password, its browsers' logins and its API tokens."""

import hashlib
import re
import secrets
import sqlite3
import unicodedata
from typing import NamedTuple

from werkzeug.security import check_password_hash, generate_password_hash

from dewline import stations, times
from dewline.db import Database
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.settings import Settings
from dewline.text import EASY_TO_TYPE, encodable

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 256
LOGIN_LASTS = 90 * times.DAY
MOST_LOGINS = 100
# A station's token is typed into a console's app on a phone, so it is short.
STATION_TOKEN_LENGTH = 24
# More passes over less memory than Werkzeug's default: 16 MiB, which a small Pi can spare.
_HASHING = "scrypt:16384:8:5"


class Token(NamedTuple):
    name: str
    read_only: bool
    created: int
    station: str | None  # with one, it may send that station's lines and do nothing else


def hash_password(password: str) -> str:
    """Slow on purpose, like `matches`, so call both outside a transaction."""
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise BadInput("error.password_length", least=SHORTEST_PASSWORD, most=LONGEST_PASSWORD)
    return generate_password_hash(_normal(password), _HASHING)


def matches(hashed: str, password: str) -> bool:
    return check_password_hash(hashed, _normal(password))


def password_hash(connection: sqlite3.Connection) -> str | None:
    row = connection.execute("SELECT hash FROM password").fetchone()
    return row[0] if row else None


def set_password_hash(connection: sqlite3.Connection, hashed: str) -> None:
    """Every browser must then log in again. Tokens stay."""
    connection.execute("INSERT OR REPLACE INTO password VALUES (1, ?)", (hashed,))
    connection.execute("DELETE FROM logins")


def require_changeable(settings: Settings) -> None:
    if settings.password is not None:
        raise BadInput("error.password_in_settings")


def change_password(db: Database, settings: Settings, password: str) -> None:
    require_changeable(settings)
    hashed = hash_password(password)
    with db.write() as connection:
        set_password_hash(connection, hashed)


def log_in(connection: sqlite3.Connection, now: int) -> str:
    """A new login's secret. The oldest login is deleted when there are too many."""
    secret = secrets.token_urlsafe(32)
    kept = "SELECT hash FROM logins WHERE expires > ? ORDER BY expires DESC LIMIT ?"
    connection.execute(f"DELETE FROM logins WHERE hash NOT IN ({kept})", (now, MOST_LOGINS - 1))
    connection.execute("INSERT INTO logins VALUES (?, ?)", (_digest(secret), now + LOGIN_LASTS))
    return secret


def is_logged_in(connection: sqlite3.Connection, secret: str, now: int) -> bool:
    query = "SELECT 1 FROM logins WHERE hash = ? AND expires > ?"
    return connection.execute(query, (_digest(secret), now)).fetchone() is not None


def log_out(connection: sqlite3.Connection, secret: str) -> None:
    connection.execute("DELETE FROM logins WHERE hash = ?", (_digest(secret),))


def add_token(
    connection: sqlite3.Connection, name: str, now: int, *, read_only: bool = False, station: str | None = None
) -> str:
    """A new token's secret, which is stored only as a hash."""
    if not re.fullmatch(r"[\w.-]{1,64}", name):
        raise BadInput("error.token_name")
    if station is None:
        secret = "dewline_" + secrets.token_urlsafe(32)
    elif read_only:
        raise BadInput("error.token_station_read_only")
    else:
        stations.get(connection, station)
        secret = "".join(secrets.choice(EASY_TO_TYPE) for _ in range(STATION_TOKEN_LENGTH))
    row = (name, _digest(secret), read_only, now, station)
    if not connection.execute("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?)", row).rowcount:
        raise BadInput("error.token_exists", name=name)
    return secret


def find_token(connection: sqlite3.Connection, secret: str) -> Token | None:
    query = "SELECT name, read_only, created, station FROM tokens WHERE hash = ?"
    row = connection.execute(query, (_digest(secret),)).fetchone()
    return Token._make(row) if row else None


def tokens(connection: sqlite3.Connection) -> list[Token]:
    rows = connection.execute("SELECT name, read_only, created, station FROM tokens ORDER BY name")
    return [Token(name, bool(read_only), *rest) for name, read_only, *rest in rows]


def revoke_token(connection: sqlite3.Connection, name: str) -> None:
    if not connection.execute("DELETE FROM tokens WHERE name = ?", (name,)).rowcount:
        raise NotFound("error.no_token", name=name, hint=did_you_mean(name, (each.name for each in tokens(connection))))


def _digest(secret: str) -> bytes:
    """These secrets are random and long, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def _normal(password: str) -> str:
    """A phone and a terminal may spell "ã" with different code points."""
    return encodable(unicodedata.normalize("NFKC", password))
