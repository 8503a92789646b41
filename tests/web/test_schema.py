"""Schemathesis calls every route, in this process, with values made from the OpenAPI document."""

import re
from functools import cache

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings, strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from dewline.times import DAY
from dewline.web import openapi
from dewline.web.routes import ROUTES
from tests.support.api import bearer, client_of, ok
from tests.support.farm import Farm, fair

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
TABLE = b"time,temperature,humidity\n2025-02-01 10:00,21,80\n2025-02-01 11:00,22,75\n"

schema = schemathesis.openapi.from_dict(openapi.document(ROUTES))


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    """It has no alert target and no location, so nothing that is called can send anything anywhere."""
    with Farm(tmp_path_factory.mktemp("farm")) as farm, pytest.MonkeyPatch.context() as patch:
        patch.setattr("dewline.web.routing.WAIT_SECONDS", 60)
        farm.measure(fair, 2 * DAY)
        api = client_of(farm.hub)
        ok(api.post("/api/v1/fields/north/records", json={"kind": "count", "targets": ["stink_bug"], "value": 3}), 201)
        upload = ok(api.post("/api/internal/uploads?name=shed.csv", data=TABLE), 201)["id"]
        things = {"stations": "north", "fields": "north", "crops": "soybean", "jobs": "tidy", "uploads": upload}
        things |= {"records": 1, "events": 1, "models": "soybean_rust", "days": "2025-03-02"}
        # Schemathesis asks for gzip, and cannot unpack it without a socket.
        yield api, bearer(farm.hub) | {"Accept-Encoding": "identity"}, things


# `schema.parametrize()` gives all its tests one id, and xdist would run only one of them.
@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.method} {route.path}")
@settings(max_examples=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@seed(1)
@given(data=strategies.data())
def test_no_request_gets_a_server_error_or_a_reply_that_breaks_the_schema(route, hub, data):
    api, token, things = hub
    case = data.draw(_cases(route.path, route.method))
    _check(case, api, token)
    # Random names find nothing, so the same request is also made of things that exist.
    named = {name: things[kind] for kind, name in re.findall(r"(\w+)/{(\w+)}", case.path) if kind in things}
    if named and case.method != "DELETE":
        case.path_parameters = case.path_parameters | named
        _check(case, api, token)


@cache
def _cases(path, method):
    """Values that fit the document, and values that do not."""
    return strategies.one_of([schema[path][method].as_strategy(mode) for mode in schemathesis.GenerationMode])


def _check(case, api, token):
    case.validate_response(case.call(app=api.application, headers=token), checks=CHECKS)


def test_the_public_document_leaves_the_internal_routes_out(api):
    paths = ok(api.get("/api/v1/openapi.json"))["paths"]
    assert "/api/v1/stations/{id}/latest" in paths
    assert not any("internal" in path for path in paths)


def test_the_document_is_valid_and_its_names_are_unique():
    schema.validate()
    assert len({route.function.__name__ for route in ROUTES}) == len(ROUTES)
    assert not [name for name in schema.raw_schema["components"]["schemas"] if "__" in name]
