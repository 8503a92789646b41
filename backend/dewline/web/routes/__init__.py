"""Every route. Each module here has the `routes` of one topic."""

from importlib import import_module
from pkgutil import iter_modules

from flask import Response, json

from dewline.web.openapi import document
from dewline.web.routing import Call, Routes

ROUTES = Routes("Hub")
for _module in iter_modules(__path__):
    ROUTES.extend(import_module(f"{__name__}.{_module.name}").routes)


@ROUTES.get("/api/v1/openapi.json", need="nothing")
def get_openapi(call: Call) -> Response:
    """This document."""
    public = [route for route in ROUTES if not route.path.startswith("/api/internal/")]
    return Response(json.dumps(document(public), sort_keys=False), mimetype="application/json")
