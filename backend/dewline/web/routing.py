"""One decorator that guards, validates and documents a route.

    routes = Routes("Stations")

    @routes.get("/api/v1/stations/{id}/hours")
    def list_hours(call: Call, id: Name, limit: Limit = 50) -> Page[Hour]:
        '''The first line is the summary.'''

A parameter comes from the path if it is named there, from the JSON body if it is called `body`, and otherwise from
the query. GET needs the right to read, and any other method the right to write. Returning None answers 204.
A route with `once=True` heeds `Idempotency-Key`. Its reply is stored for a day, so it must hold no secret.
"""

import inspect
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast, get_origin

from flask import Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from werkzeug.exceptions import RequestEntityTooLarge

from dewline.errors import BadInput, Failure
from dewline.hub import Hub
from dewline.locales import Message, Units, render
from dewline.settings import Language
from dewline.text import encodable
from dewline.web import problems, retries
from dewline.web.guard import Caller, Guard, Need
from dewline.web.problems import Refusal

log = logging.getLogger(__name__)

MAX_BODY = 64 * 1024
# How long a change waits for its jobs: enough for a spray to show in the reply. Longer work goes on in the background.
WAIT_SECONDS = 2

Handler = TypeVar("Handler", bound=Callable[..., Any])
Kept = TypeVar("Kept")
Model = TypeVar("Model", bound=BaseModel)


class CommonParameters(BaseModel):
    """The parameters that every route takes."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    lang: Language | None = Field(None, description="The language of sentences. By default the hub's.")
    units: Units | None = Field(None, description="The degrees used in sentences. Numbers are always in °C.")


class JobRunner:
    """Runs the jobs that changes make due. At most one thread works and one waits, however many changes come."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._lock = threading.Lock()
        self._working = threading.Lock()
        self._waiting: threading.Thread | None = None

    def run_pending(self) -> None:
        with self._lock:
            if self._waiting is None:
                # A daemon, so that it cannot delay shutdown. The worker finishes whatever is left.
                self._waiting = threading.Thread(target=self._work, name="pending-jobs", daemon=True)
                self._waiting.start()
            thread = self._waiting
        thread.join(WAIT_SECONDS)

    def _work(self) -> None:
        with self._working:
            with self._lock:
                self._waiting = None
            try:
                self._hub.run_pending_jobs()
            except (Failure, sqlite3.Error, OSError) as error:
                log.warning("Could not follow up a change: %s", error)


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
    on_change: retries.OnChange | None = None

    def say(self, message: Message) -> str:
        return encodable(render(message, self.language, self.units, on_page=problems.is_dashboard(self.request)))

    def say_any(self, message: Message | None) -> str | None:
        return self.say(message) if message else None

    def reply(self, model: type[Model], result: object) -> Model:
        """Make a reply from the keys or attributes of a result, wording its messages."""
        return model.model_validate(result, context=self)

    def run_pending_jobs(self) -> None:
        """Let a change that has been committed take effect."""
        self.keep(JobRunner).run_pending()

    @contextmanager
    def change(self) -> Iterator[sqlite3.Connection]:
        """A transaction, followed by the jobs that it makes due."""
        with self.hub.db.write() as connection:
            yield connection
            if self.on_change:
                self.on_change(connection)
        self.run_pending_jobs()

    def keep(self, make: Callable[[Hub], Kept]) -> Kept:
        """The app's one `make(hub)`, made on first use, for state that must last from call to call."""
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
    once: bool = False

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def parameters(self) -> type[CommonParameters]:
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in self.signature.parameters.items()
            if name not in ("call", "body")
        }
        return create_model(self.function.__name__, __base__=CommonParameters, **fields)

    @property
    def body(self) -> type[BaseModel] | None:
        return self.signature.parameters["body"].annotation if "body" in self.signature.parameters else None

    @property
    def reply(self) -> type[BaseModel] | None:
        returned = self.signature.return_annotation
        return returned if isinstance(returned, type) and issubclass(returned, BaseModel) else None

    def answer(self, hub: Hub, guard: Guard, kept: dict[object, Any], request: Request, **path: str) -> Response:
        caller = guard.admit(request, self.need)
        # For a body of unknown length. Reading it raises on reaching this limit, so the limit is one past the most.
        request.max_content_length = self.most_bytes + 1
        try:
            if (request.content_length or 0) > self.most_bytes:
                raise RequestEntityTooLarge
            arguments = self._arguments(request, path)
            language = arguments.pop("lang") or hub.settings.language
            units = arguments.pop("units") or hub.settings.units
            call = Call(hub, guard, request, caller, language, units, kept)
            is_keyed = self.once and request.headers.get(retries.HEADER)
            result = self._answer_once(call, arguments) if is_keyed else self.function(call, **arguments)
        except RequestEntityTooLarge:
            size = f"{self.most_bytes >> 20} MiB" if self.most_bytes >> 20 else f"{self.most_bytes >> 10} KiB"
            raise Refusal(413, "too_large", size=size) from None
        if isinstance(result, BaseModel):
            return Response(result.model_dump_json(by_alias=True), self.status, content_type=self.gives)
        return Response(status=204) if result is None else cast(Response, result)

    def _answer_once(self, call: Call, arguments: dict[str, Any]) -> Response:
        def work(on_change: retries.OnChange) -> str:
            reply: BaseModel = self.function(replace(call, on_change=on_change), **arguments)
            return reply.model_dump_json(by_alias=True)

        return Response(call.keep(retries.Retries).reply(call.request, work), self.status, content_type=self.gives)

    def _arguments(self, request: Request, path: dict[str, str]) -> dict[str, Any]:
        lists = {name for name, field in self.parameters.model_fields.items() if get_origin(field.annotation) is list}
        query: dict[str, Any] = {}
        for name, values in request.args.lists():
            if len(values) > 1 and name not in lists:
                raise BadInput("error.request.repeated", name=name[:80])
            query[name] = values if name in lists else values[0]
        try:
            arguments = dict(self.parameters.model_validate(query | path))
            if self.body is None:
                return arguments
            if request.mimetype != "application/json":
                raise Refusal(415, "not_json")
            if len(body := request.get_data()) > self.most_bytes:
                raise RequestEntityTooLarge
            return arguments | {"body": self.body.model_validate_json(body)}
        except ValidationError as error:
            raise problems.invalid(error) from None


class Routes(list[Route]):
    """The routes of one topic."""

    def __init__(self, tag: str) -> None:
        super().__init__()
        methods = ("GET", "POST", "PATCH", "DELETE")
        self.get, self.post, self.patch, self.delete = (self._decorator(tag, method) for method in methods)

    def _decorator(self, tag: str, method: str) -> Callable[..., Callable[[Handler], Handler]]:
        def register(path: str, function: Handler, need: Need | None = None, tag: str = tag, **options: Any) -> Handler:
            self.append(Route(method, path, tag, function, need or ("read" if method == "GET" else "write"), **options))
            return function

        return lambda path, **options: lambda function: register(path, function, **options)
