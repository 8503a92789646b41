"""Errors, as RFC 9457 problem details."""

import logging
import sqlite3
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from flask import Response
from pydantic import Field, ValidationError
from werkzeug.exceptions import HTTPException

from dewline.errors import BadInput, Failure, NotFound
from dewline.locales import message, render
from dewline.web.schemas import Reply

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"


class Problem(Reply):
    title: str
    status: int
    detail: str = Field(description="The cause, and what settles it.")
    code: str = Field(description="The kind of problem, for a program to act on.", examples=["login_needed"])


class Refusal(Exception):
    """A request that the API itself turns down. Its sentence is the message `refusal.<code>`."""

    def __init__(self, status: int, code: str, headers: Mapping[str, str] | None = None, **values: Any) -> None:
        super().__init__(code)
        self.status = status
        self.code = code
        self.headers = dict(headers or {})
        self.message = message(f"refusal.{code}", **values)


def invalid(error: ValidationError) -> BadInput:
    """The first few complaints, by name. They never quote a value, which may be a password."""
    complaints = [
        f"{'.'.join(map(str, each['loc']))[:80] or 'The body'}: "
        + ("No such name is known here" if each["type"] == "extra_forbidden" else each["msg"])
        for each in error.errors(include_url=False, include_input=False)[:5]
    ]
    return BadInput(". ".join(complaints).replace("Value error, ", "").rstrip(".") + ".")


def respond(error: Exception, language: str) -> Response:
    match error:
        case Refusal():
            return _problem(error.status, error.code, render(error.message, language), error.headers)
        case NotFound():
            return _problem(404, "not_found", render(error.message, language))
        case BadInput():
            return _problem(400, "bad_input", render(error.message, language))
        case HTTPException(code=int(status)):
            allow = {name: value for name, value in error.get_headers() if name == "Allow"}
            return _problem(status, HTTPStatus(status).name.lower(), error.description or "", allow)
        case Failure():
            return _problem(503, "failure", render(error.message, language))
        case sqlite3.OperationalError() | OSError():
            log.error("A request failed: %s", error)
            return respond(Refusal(503, "storage"), language)
    log.error("A request failed", exc_info=error)
    return respond(Refusal(500, "unexpected"), language)


def _problem(status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, code=code)
    response = Response(problem.model_dump_json(), status, headers, content_type=MEDIA_TYPE)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
