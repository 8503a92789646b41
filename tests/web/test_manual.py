import re

from dewline.web.routes import ROUTES
from tests.support.examples import DOCS

PAGE = (DOCS / "api.md").read_text(encoding="utf-8")


def test_the_manual_lists_just_the_public_routes():
    rows = re.findall(r"^\| (`/.*?) \| ([A-Z, ]+) \|", PAGE, re.MULTILINE)
    listed = {
        (method, "/api/v1" + path)
        for paths, methods in rows
        for path in re.findall(r"`(.*?)`", paths)
        for method in methods.split(", ")
    }
    assert listed == {(route.method, route.path) for route in ROUTES if route.path.startswith("/api/v1/")}


def test_the_manual_lists_just_the_metrics(api):
    assert set(re.findall(r"`(dewline_\w+)`", PAGE)) == set(
        re.findall(r"# TYPE (dewline_\w+)", api.get("/metrics").text)
    )
