"""What may come: tonight's outlook and the forecast. None of it is ever read into the observed risk.

Results are stored as JSON, with their parts named and the versions of the code that made them. One that this release
would not have made, or cannot read, counts as missing and is worked out again.
"""

import json
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

from dewline.agronomy import versions

Result = TypeVar("Result")
_adapter: Any = cache(TypeAdapter)


def dump(result: object) -> str:
    return json.dumps({"versions": [versions.HOURS, versions.RISK], "result": _named(result)})


def load(shape: type[Result], text: str) -> Result | None:
    with suppress(ValueError, LookupError, TypeError):
        if (stored := json.loads(text))["versions"] == [versions.HOURS, versions.RISK]:
            return cast(Result, _adapter(shape).validate_python(stored["result"]))
    return None


def _named(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _named(each) for name, each in value._asdict().items()}
    return list(map(_named, value)) if isinstance(value, list | tuple) else value
