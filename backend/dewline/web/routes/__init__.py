"""Every route. A topic is a module with a `routes`, listed here."""

from flask import Response, json

from dewline.web.routes import (
    ahead,
    alerts,
    channels,
    crops,
    fields,
    health,
    history,
    imports,
    login,
    metrics,
    pipeline,
    records,
    seasons,
    stations,
    today,
)
from dewline.web.routing import Call, Route, Routes

_about = Routes("Hub")


@_about.get("/api/v1/openapi.json", need="nothing")
def get_openapi(call: Call) -> Response:
    """This document."""
    from dewline.web.openapi import document  # not at the top: that module is also run as a script

    public = [route for route in ROUTES if not route.path.startswith("/api/internal/")]
    return Response(json.dumps(document(public), sort_keys=False), mimetype="application/json")


ROUTES: list[Route] = [
    *_about,
    *health.routes,
    *metrics.routes,
    *login.routes,
    *stations.routes,
    *channels.routes,
    *history.routes,
    *imports.routes,
    *crops.routes,
    *fields.routes,
    *seasons.routes,
    *records.routes,
    *today.routes,
    *ahead.routes,
    *alerts.routes,
    *pipeline.routes,
]
