"""The deployment's settings: flags override DEWLINE_* variables, which override dewline.toml."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

import platformdirs
import tzlocal
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)

from dewline import locales
from dewline.errors import BadInput, did_you_mean
from dewline_edge.event import check_station_id

FILE_NAME = "dewline.toml"


def check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        hint = did_you_mean(name, available_timezones()) or " Use a name such as America/Sao_Paulo."
        raise BadInput(f"{name!r} is not a time zone.{hint}") from None
    return name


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
            forms = " or ".join(f"{scheme}://host:port" for scheme in schemes)
            raise ValueError(f"it must look like {forms}, with any / ? # or @ in a password percent-encoded")
        return value

    return AfterValidator(check)


# A variable holds a list as words with spaces between.
_WORDS = BeforeValidator(lambda value: value.split() if isinstance(value, str) else value)
_HTTP = _address("http", "https")


def _check_language(code: str) -> str:
    if code not in locales.languages():
        raise ValueError(f"the languages are {', '.join(locales.languages())}")
    return code


Language = Annotated[str, AfterValidator(_check_language)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    def _both_or_neither(self, first: str, second: str) -> Self:
        if (getattr(self, first) is None) != (getattr(self, second) is None):
            raise ValueError(f"give both {first} and {second}, or neither")
        return self


def _check_clock(value: object) -> object:
    # Pydantic would take 22 for seconds past midnight, and a time with an offset cannot be compared with a clock.
    if not isinstance(value, str | time) or not re.fullmatch(r"\d\d:\d\d(:\d\d)?", str(value)):
        raise ValueError('it must be a time of day in the hub\'s zone, such as "06:30"')
    return value


_Clock = Annotated[time, BeforeValidator(_check_clock)]


class Alerts(_Section):
    targets: Annotated[tuple[SecretStr, ...], _WORDS] = ()
    quiet_from: _Clock | None = None
    quiet_to: _Clock | None = None
    digest_at: _Clock | None = None
    heartbeat_url: Annotated[SecretStr, _HTTP] | None = None
    dry_soil: float | None = Field(None, ge=0, le=100)

    @model_validator(mode="after")
    def _check(self) -> Self:
        return self._both_or_neither("quiet_from", "quiet_to")


class Forecast(_Section):
    url: Annotated[str, _HTTP] = "https://api.open-meteo.com"
    api_key: SecretStr | None = None


class Airflow(_Section):
    url: Annotated[str, _HTTP] | None = None
    username: str | None = None
    password: SecretStr | None = None
    assets: Annotated[tuple[str, ...], _WORDS] = ("sqlite://dewline/hourly", "sqlite://dewline/records")
    min_interval: float = Field(300, ge=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.url and not (self.username and self.password):
            raise ValueError("url needs a username and a password")
        return self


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
    ca_file: Path | None = None

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    public_url: Annotated[str, _HTTP] | None = None
    public_read: bool = False
    password: SecretStr | None = None

    jobs: Annotated[tuple[str, ...], _WORDS] = ()
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    alerts: Alerts = Alerts()
    forecast: Forecast = Forecast()
    airflow: Airflow = Airflow()
    backup: Backup = Backup()


def keys(section: type[BaseModel] = Settings) -> Iterator[str]:
    """Every setting's name, as in `port` and `alerts.targets`."""
    for name, field in section.model_fields.items():
        if isinstance(field.default, _Section):
            yield from (f"{name}.{key}" for key in keys(type(field.default)))
        else:
            yield name


def variable(key: str) -> str:
    return "DEWLINE_" + key.replace(".", "_").upper()


def load(data: Path | None = None, environ: Mapping[str, str] = os.environ, **flags: Any) -> Settings:
    """Read the settings, creating the data folder on first use. A flag that is None was not given."""
    folder = Path(data or environ.get("DEWLINE_DATA") or platformdirs.user_data_path("dewline")).expanduser().absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot use {folder} as the data folder: {error.strerror}. Choose one with --data.") from None

    given = {key: (value, f"{key} in {folder / FILE_NAME}") for key, value in _from_file(folder / FILE_NAME)}
    given |= {key: (value, variable(key)) for key, value in _from_variables(environ)}
    given |= {key: (value, "--" + key.replace("_", "-")) for key, value in flags.items() if value is not None}
    tree: dict[str, Any] = {}
    for key, (value, _) in given.items():
        section, _, name = key.rpartition(".")
        (tree.setdefault(section, {}) if section else tree)[name] = value
    try:
        return Settings(**tree | {"data": folder})
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(part for part in first["loc"] if isinstance(part, str))
        where = given[key][1] if key in given else f"[{key}]"
        raise BadInput(f"Bad setting {where}: {first['msg'].removeprefix('Value error, ')}") from None


def _from_file(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read {path}: {error}") from None
    known = set(keys()) - {"data"}
    for name, value in document.items():
        entries = {f"{name}.{key}": each for key, each in value.items()} if isinstance(value, dict) else {name: value}
        for key in entries.keys() - known:
            raise BadInput(f"{path} has no setting {key!r}.{did_you_mean(key, known)}")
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
                raise BadInput(f"There is no setting {name}. Did you mean DEWLINE_{meant}?")
