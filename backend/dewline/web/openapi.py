"""The OpenAPI document, made from the routes' own signatures."""

import inspect
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from dewline.web import problems
from dewline.web.guard import COOKIE
from dewline.web.routing import Route

Json = dict[str, Any]

_JSON = "application/json"
_ABOUT = "Readings, risk and advice from a Dewline hub. Temperatures are in °C and times in UTC."
_SECURITY = {
    "token": {"type": "http", "scheme": "bearer", "description": "From `dewline token add`."},
    "login": {"type": "apiKey", "in": "cookie", "name": COOKIE, "description": "The dashboard's login."},
}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def document(routes: Sequence[Route]) -> Json:
    used: list[tuple[type[BaseModel], JsonSchemaMode]] = [(problems.Problem, "serialization")]
    used += [(route.body, "validation") for route in routes if route.body]
    used += [(route.reply, "serialization") for route in routes if route.reply]
    found, schemas = models_json_schema(used, ref_template="#/components/schemas/{model}", schema_generator=_Untitled)
    references: dict[Any, Json] = {model: reference for (model, _), reference in found.items()}
    paths: Json = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, references)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Dewline", "version": "1", "description": _ABOUT},
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": _SECURITY},
    }


def _operation(route: Route, references: dict[type[BaseModel], Json]) -> Json:
    summary, _, description = (inspect.getdoc(route.function) or "").partition("\n\n")
    operation: Json = {
        "operationId": route.function.__name__,
        "tags": [route.tag],
        "summary": summary,
        **({"description": description} if description else {}),
        "parameters": _parameters(route),
        "responses": _responses(route, references),
        "security": [{}] * (route.need == "nothing") + [{name: []} for name in _SECURITY],
    }
    if route.body or route.takes != _JSON:
        schema = references[route.body] if route.body else {"type": "string", "format": "binary"}
        operation["requestBody"] = {"required": True, "content": {route.takes: {"schema": schema}}}
    return operation


def _parameters(route: Route) -> list[Json]:
    whole = route.parameters.model_json_schema(schema_generator=_Untitled)
    parameters = []
    for name, schema in whole["properties"].items():
        # A query has no null: what may be None is simply left out.
        plain: Json = next((each for each in schema.pop("anyOf", ()) if each != {"type": "null"}), {})
        schema = {key: value for key, value in (plain | schema).items() if value is not None}
        described = {"description": schema.pop("description")} if "description" in schema else {}
        place = "path" if f"{{{name}}}" in route.path else "query"
        required = name in whole.get("required", ())
        parameters.append({"name": name, "in": place, "required": required, "schema": schema} | described)
    return parameters


def _responses(route: Route, references: dict[type[BaseModel], Json]) -> Json:
    if route.signature.return_annotation is None:
        responses: Json = {"204": {"description": "Done."}}
    else:
        unmodelled = {"type": "object" if route.gives == _JSON else "string"}
        content = {route.gives: {"schema": references[route.reply] if route.reply else unmodelled}}
        responses = {str(route.status): {"description": "Done.", "content": content}}
    if route.method == "GET" and route.reply:
        responses["304"] = {"description": "Nothing has changed since the reply whose ETag is in If-None-Match."}
    problem = {problems.MEDIA_TYPE: {"schema": references[problems.Problem]}}
    return responses | {
        "4XX": {"description": "Refused.", "content": problem},
        "5XX": {"description": "The hub failed.", "content": problem},
    }
