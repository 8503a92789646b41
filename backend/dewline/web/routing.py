"""One decorator that guards, validates and documents a route.

    routes = Routes("Stations")

    @routes.get("/api/v1/stations/{id}/hours")
    def list_hours(call: Call, id: Name, limit: Limit = 50) -> Page[Hour]:
        '''The first line is the summary.'''

A parameter comes from the path if it is named there, from the JSON body if it is called `body`, and otherwise from
the query. GET needs the right to read, and any other method the right to write. Returning None answers 204.
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast, get_origin

from flask import Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from werkzeug.wrappers import Request

from dewline.errors import BadInput
from dewline.hub import Hub
from dewline.locales import Message, Units, render
from dewline.settings import Language
from dewline.text import encodable
from dewline.web import problems
from dewline.web.guard import Caller, Guard, Need
from dewline.web.problems import Refusal
from dewline.web.settling import Settler

MAX_BODY = 64 * 1024

Handler = TypeVar("Handler", bound=Callable[..., Any])
Kept = TypeVar("Kept")


class Wording(BaseModel):
    """The parameters that every route takes."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    lang: Language | None = Field(None, description="The language of sentences. By default the hub's.")
    units: Units | None = Field(None, description="The degrees used in sentences. Numbers are always in °C.")


@dataclass(frozen=True)
class Call:
    """What a route is given besides its parameters."""

    hub: Hub
    guard: Guard
    request: Request
    caller: Caller
    language: str
    units: Units
    kept: dict[object, Any]

    def say(self, message: Message) -> str:
        return encodable(render(message, self.language, self.units))

    def say_any(self, message: Message | None) -> str | None:
        return self.say(message) if message else None

    def run_pending_jobs(self) -> None:
        """Let a change that has been committed take effect."""
        self.keep(Settler).settle()

    def keep(self, make: Callable[[Hub], Kept]) -> Kept:
        """What lasts from call to call: the app's one `make(hub)`."""
        return cast(Kept, self.kept.get(make) or self.kept.setdefault(make, make(self.hub)))


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    tag: str
    function: Callable[..., Any]
    need: Need
    status: int = 200
    gives: str = "application/json"  # with any other type, the function returns a Response
    takes: str = "application/json"  # with any other type, the function reads the request itself
    most_bytes: int = MAX_BODY

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @property
    def path_names(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @cached_property
    def parameters(self) -> type[Wording]:
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in self.signature.parameters.items()
            if name not in ("call", "body")
        }
        return create_model(self.function.__name__, __base__=Wording, **fields)

    @property
    def body(self) -> type[BaseModel] | None:
        return self.signature.parameters["body"].annotation if "body" in self.signature.parameters else None

    @property
    def reply(self) -> type[BaseModel] | None:
        returned = self.signature.return_annotation
        return returned if isinstance(returned, type) and issubclass(returned, BaseModel) else None

    def answer(self, hub: Hub, guard: Guard, kept: dict[object, Any], request: Request, **path: str) -> Response:
        caller = guard.admit(request, self.need)
        if (request.content_length or 0) > self.most_bytes:
            raise Refusal(413, "too_large", size=_in_units(self.most_bytes))
        try:
            arguments = dict(self.parameters.model_validate(self._query(request) | path))
            if self.body:
                arguments["body"] = self.body.model_validate_json(_json_of(request))
        except ValidationError as error:
            raise problems.invalid(error) from None
        language, units = arguments.pop("lang") or hub.settings.language, arguments.pop("units") or hub.settings.units
        result = self.function(Call(hub, guard, request, caller, language, units, kept), **arguments)
        if isinstance(result, Response):
            return result
        if result is None:
            return Response(status=204)
        return Response(result.model_dump_json(by_alias=True), self.status, content_type=self.gives)

    def _query(self, request: Request) -> dict[str, Any]:
        fields = self.parameters.model_fields
        repeatable = {name for name, field in fields.items() if get_origin(field.annotation) is list}
        query: dict[str, Any] = {}
        for name, values in request.args.lists():
            if len(values) > 1 and name not in repeatable:
                raise BadInput(f"{name[:80]}: Give it once only.")
            query[name] = values if name in repeatable else values[0]
        return query


def _json_of(request: Request) -> bytes:
    if request.mimetype != "application/json":
        raise Refusal(415, "not_json")
    return request.stream.read(MAX_BODY)


def _in_units(size: int) -> str:
    return f"{size // 2**20} MiB" if size >= 2**20 else f"{size // 2**10} KiB"


class Routes(list[Route]):
    """The routes of one topic."""

    def __init__(self, tag: str) -> None:
        super().__init__()
        self._tag = tag

    def add(self, method: str, path: str, *, need: Need | None = None, **more: Any) -> Callable[[Handler], Handler]:
        usual: Need = "read" if method == "GET" else "write"

        def register(function: Handler) -> Handler:
            self.append(Route(method, path, self._tag, function, need or usual, **more))
            return function

        return register

    def get(self, path: str, **more: Any) -> Callable[[Handler], Handler]:
        return self.add("GET", path, **more)

    def post(self, path: str, **more: Any) -> Callable[[Handler], Handler]:
        return self.add("POST", path, **more)

    def patch(self, path: str, **more: Any) -> Callable[[Handler], Handler]:
        return self.add("PATCH", path, **more)

    def delete(self, path: str, **more: Any) -> Callable[[Handler], Handler]:
        return self.add("DELETE", path, **more)
