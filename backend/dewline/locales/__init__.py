"""Everything that Dewline says, with one TOML catalogue for each language. English fills the gaps in the others.

A message is kept as a key with values, and worded only when it is shown. `formatting` lists the placeholders.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import resources
from typing import Any, Literal

Units = Literal["c", "f"]
# Plain JSON, so that it can be stored: {"key": ..., "values": ...}, or a crop file's text by language, {"en": ...}.
Message = dict[str, Any]


def message(key: str, /, **values: Any) -> Message:
    return {"key": key, "values": values}


def render(said: Mapping[str, Any], language: str = "en", units: Units = "c", *, on_page: bool = False) -> str:
    """With `on_page`, a message that names a command or a flag gives way to its form under [page], if it has one."""
    from dewline.locales.formatting import Formatter  # not at the top: a bridge words nothing, and is spared Babel

    return Formatter(language, units, on_page).format_field(said, "")


@cache
def languages() -> list[str]:
    names = (file.name for file in resources.files(__name__).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


@cache
def catalogue(language: str) -> dict[str, str]:
    """The language's own templates. Nested tables make dotted keys."""
    file = resources.files(__name__) / f"{language}.toml"
    return dict(_flatten(tomllib.loads(file.read_text(encoding="utf-8")))) if language in languages() else {}


def template(key: str, language: str) -> str | None:
    """A stored message may have a key from an earlier release. [renamed] gives the new name of a key or a section."""
    if found := catalogue(language).get(key) or catalogue("en").get(key):
        return found
    section = key.partition(".")[0]
    for old in (key, section):
        if new := catalogue("en").get(f"renamed.{old}"):
            return template(new + key.removeprefix(old), language)
    return None


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        yield from _flatten(entry, f"{prefix}{name}.") if isinstance(entry, dict) else [(prefix + name, entry)]
