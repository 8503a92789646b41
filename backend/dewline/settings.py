"""The deployment's settings: flags override DEWLINE_* variables, then dewline.toml, then the owner's preferences."""

import difflib
import os
import re
import socket
import tomllib
from collections.abc import Iterator, Mapping
from datetime import time
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import platformdirs
import tzlocal
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError

from dewline import locales, preferences
from dewline.errors import BadInput, did_you_mean
from dewline.locales import message
from dewline.preferences import Preferences
from dewline.times import check_zone
from dewline_edge.event import check_station_id

FILE_NAME = "dewline.toml"

Origin = Literal["file", "environment"]


def _system_zone() -> str:
    try:
        return check_zone(tzlocal.get_localzone_name() or "UTC")
    except (KeyError, ValueError):
        return "UTC"


def _address(*schemes: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        # The complaint never quotes the address, which may hold a password.
        try:
            parts = urlsplit(value if isinstance(value, str) else value.get_secret_value())
            sound = parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
        except ValueError:
            sound = False
        if not sound:
            raise BadInput("error.setting.address", forms=[f"{scheme}://host:port" for scheme in schemes])
        return value

    return AfterValidator(check)


# A variable holds a list as words with spaces between.
_WORDS = BeforeValidator(lambda value: value.split() if isinstance(value, str) else value)
_HTTP = _address("http", "https")


def _check_language(code: str) -> str:
    if code not in locales.languages():
        raise BadInput("error.setting.choice", choices=locales.languages())
    return code


Language = Annotated[str, AfterValidator(_check_language)]


def _check_topic_level(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", text):
        raise BadInput("error.setting.topic_level")
    return text


_TopicLevel = Annotated[str, AfterValidator(_check_topic_level)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


def _check_clock(value: object) -> object:
    # Pydantic would take 22 for seconds past midnight, and a time with an offset cannot be compared with a clock.
    if not isinstance(value, str | time) or not re.fullmatch(r"\d\d:\d\d(:\d\d)?", str(value)):
        raise BadInput("error.setting.clock")
    return value


_Clock = Annotated[time, BeforeValidator(_check_clock)]


class Alerts(_Section):
    targets: Annotated[tuple[SecretStr, ...], _WORDS] = ()
    quiet_from: _Clock | None = None
    quiet_to: _Clock | None = None
    digest_at: _Clock | None = None
    heartbeat_url: Annotated[SecretStr, _HTTP] | None = None
    dry_soil: float | None = Field(None, ge=0, le=100)

    def model_post_init(self, _: Any) -> None:
        if (self.quiet_from is None) != (self.quiet_to is None):
            raise BadInput("error.setting.pair", first="quiet_from", second="quiet_to")


class Forecast(_Section):
    url: Annotated[str, _HTTP] = "https://api.open-meteo.com"
    api_key: SecretStr | None = None


class Airflow(_Section):
    url: Annotated[str, _HTTP] | None = None
    username: str | None = None
    password: SecretStr | None = None
    assets: Annotated[tuple[str, ...], _WORDS] = ("sqlite://dewline/hourly", "sqlite://dewline/records")
    min_interval: float = Field(300, ge=0)

    def model_post_init(self, _: Any) -> None:
        if self.url and not (self.username and self.password):
            raise BadInput("error.setting.login")


class Backup(_Section):
    folder: Path | None = None
    keep: int = Field(7, ge=0)


class Settings(_Section):
    data: Path
    tz: Annotated[str, AfterValidator(check_zone)] = Field(default_factory=_system_zone)
    crop: str = "soybean"
    language: Language = "en"
    units: Literal["c", "f"] = "c"

    serial: str | None = None
    baud: int = Field(9600, ge=300, le=4_000_000)
    station: Annotated[str, AfterValidator(check_station_id)] | None = None
    interval: float = Field(10, gt=0)
    spool_megabytes: int = Field(500, ge=1)

    amqp_url: Annotated[SecretStr, _address("amqp", "amqps")] | None = None
    redis_url: Annotated[SecretStr, _address("redis", "rediss")] | None = None
    mqtt_url: Annotated[SecretStr, _address("mqtt", "mqtts")] | None = None
    mqtt_publish: bool = False
    mqtt_prefix: _TopicLevel = "dewline"
    mqtt_discovery_prefix: _TopicLevel = "homeassistant"
    ca_file: Path | None = None

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    public_url: Annotated[str, _HTTP] | None = None
    public_read: bool = False
    password: SecretStr | None = None

    jobs: Annotated[tuple[str, ...], _WORDS] = ()
    job_memory: Annotated[int, Field(ge=64, le=2**20)] | None = None  # MiB
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    alerts: Alerts = Alerts()
    forecast: Forecast = Forecast()
    airflow: Airflow = Airflow()
    backup: Backup = Backup()

    # These two are not settings themselves.
    origins: dict[str, Origin] = Field({}, exclude=True)  # where each key was given, if it was
    preferences: Preferences = Field(Preferences(), exclude=True)

    @property
    def choices(self) -> dict[str, str | None]:
        """The present values of the settings that a preference can give."""
        values = {key: attrgetter(key)(self) for key in preferences.KEYS}
        return {key: f"{value:%H:%M}" if isinstance(value, time) else value for key, value in values.items()}

    @property
    def dashboard_url(self) -> str:
        """Where people reach the dashboard, as far as is known."""
        host = f"{socket.gethostname().partition('.')[0]}.local" if self.host in ("0.0.0.0", "::", "") else self.host
        own = f"http://{f'[{host}]' if ':' in host else host}:{self.port}"
        return (self.public_url or self.preferences.address or own).rstrip("/")

    def with_preferences(self, saved: Preferences) -> "Settings":
        """They fill in what was not given anywhere else."""
        if saved == self.preferences:
            return self
        tree: dict[str, Any] = dict(self) | {"alerts": dict(self.alerts), "preferences": saved}
        for key in (each for each in preferences.KEYS if each not in self.origins):
            section, _, name = key.rpartition(".")
            table = tree[section] if section else tree
            del table[name]
            if key in saved.settings:
                table[name] = saved.settings[key]
        return _validated(tree, {key: key for key in preferences.KEYS})

    def refreshed(self) -> "Settings":
        """With the preferences as they are now. A running hub does not stop for a file that has been damaged."""
        try:
            return self.with_preferences(preferences.load(self.data))
        except BadInput:
            return self


def keys(section: type[BaseModel] = Settings) -> Iterator[str]:
    """Every setting's name, as in `port` and `alerts.targets`."""
    for name, field in section.model_fields.items():
        if isinstance(field.default, _Section):
            yield from (f"{name}.{key}" for key in keys(type(field.default)))
        elif not field.exclude:
            yield name


def variable(key: str) -> str:
    return "DEWLINE_" + key.replace(".", "_").upper()


def load(data: Path | None = None, environ: Mapping[str, str] = os.environ, **flags: Any) -> Settings:
    """Read the settings, creating the data folder on first use. A flag that is None was not given."""
    settings = read(data, environ, **flags)
    make_folder(settings.data)
    return settings


def data_folder(data: Path | None, environ: Mapping[str, str] = os.environ) -> Path:
    return Path(data or environ.get("DEWLINE_DATA") or platformdirs.user_data_path("dewline")).expanduser().absolute()


def make_folder(data: Path) -> None:
    try:
        data.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput("error.setting.data", folder=data, problem=error.strerror) from None


def read(data: Path | None, environ: Mapping[str, str] = os.environ, **flags: Any) -> Settings:
    """Like `load`, but creates nothing."""
    folder = data_folder(data, environ)
    path = folder / FILE_NAME
    given: dict[str, tuple[Any, object]] = {  # each value, and where the user gave it
        key: (value, message("error.setting.in_file", name=key, path=path)) for key, value in _from_file(path)
    }
    in_file = dict(given)
    given |= {key: (value, variable(key)) for key, value in _from_variables(environ)}
    # An address has no flag, since other users could read its password there.
    given |= {key: (value, key if "url" in key else f"--{key}") for key, value in flags.items() if value is not None}
    tree: dict[str, Any] = {}
    for key, (value, _) in given.items():
        section, _, name = key.rpartition(".")
        (tree.setdefault(section, {}) if section else tree)[name] = value
    origins = {key: "file" if in_file.get(key) == each else "environment" for key, each in given.items()}
    settings = _validated(tree | {"data": folder, "origins": origins}, {key: each[1] for key, each in given.items()})
    return settings.with_preferences(preferences.load(folder))


def choose(settings: Settings, changes: Mapping[str, str | None]) -> Settings:
    """Store preferences, and return the settings with them. None goes back to the default."""
    for key in changes:
        if origin := settings.origins.get(key):
            raise BadInput(f"error.set_in.{origin}", name=key, variable=variable(key))

    def change(saved: Preferences) -> Preferences:
        chosen = {key: value for key, value in {**saved.settings, **changes}.items() if value is not None}
        alerts = settings.with_preferences(saved := saved.replace(settings=chosen)).alerts
        if "alerts.quiet_from" in changes and alerts.quiet_from is not None and alerts.quiet_from == alerts.quiet_to:
            raise BadInput("error.quiet_empty")
        return saved

    preferences.update(settings.data, change)
    return settings.refreshed()


def _validated(tree: Mapping[str, Any], places: Mapping[str, object]) -> Settings:
    """`places` says where the user gave each key."""
    try:
        return Settings(**tree)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(part for part in first["loc"] if isinstance(part, str))
        cause = first.get("ctx", {}).get("error")
        problem = cause.message if isinstance(cause, BadInput) else first["msg"].removeprefix("Value error, ")
        raise BadInput("error.setting.bad", name=places.get(key, f"[{key}]"), problem=problem) from None


def _from_file(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return
    except (OSError, ValueError) as error:
        # No typing mistake makes these, and a worn card does.
        if isinstance(error, tomllib.TOMLDecodeError) and b"\0" in path.read_bytes():
            raise BadInput("error.setting.damaged", path=path) from None
        raise BadInput("error.setting.unreadable", path=path, problem=str(error)) from None
    known = set(keys()) - {"data"}
    for name, value in document.items():
        entries = {f"{name}.{key}": each for key, each in value.items()} if isinstance(value, dict) else {name: value}
        for key in entries.keys() - known:
            raise BadInput("error.setting.unknown", path=path, name=key, hint=did_you_mean(key, known))
        yield from entries.items()


def _from_variables(environ: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    known = {variable(key): key for key in keys()}
    short = [name.removeprefix("DEWLINE_") for name in known]
    for name, value in environ.items():
        if name in known:
            if value:
                yield known[name], value
        elif name.startswith("DEWLINE_"):
            # Other programs may use the prefix too, so only a near miss is taken for a mistake.
            for meant in difflib.get_close_matches(name.removeprefix("DEWLINE_"), short, n=1, cutoff=0.74):
                raise BadInput("error.setting.variable", name=name, match=f"DEWLINE_{meant}")
