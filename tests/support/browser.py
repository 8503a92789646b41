"""Chromium, driven by Playwright, and the checks that every page of the dashboard must pass."""

import contextlib
import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
AXE = ROOT / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
PHONE, DESKTOP = 390, 1280

# The first is the same engine without the browser's own windows, and takes far less time.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
_FLAGS = [
    "--disable-gpu",
    # A page lives for a second or two, in which optimising its scripts and tidying its memory cost more than they save.
    "--js-flags=--no-opt --no-maglev --single-threaded --min-semi-space-size=32 --initial-old-space-size=128",
    # These stop Chromium's own requests to the internet.
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_RUN_AXE = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((each) => ["serious", "critical"].includes(each.impact))
    .flatMap((each) => each.nodes.map((node) => `${each.id}: ${node.html.slice(0, 200)} ${node.failureSummary}`))"""


@contextlib.contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None) or pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()


class Visitor:
    """One person's browser, which records each console error and each request that leaves the hub."""

    def __init__(self, browser, url, *, width=PHONE, locale="en-GB", **options):
        self.url = url
        self.errors = []
        self.context = browser.new_context(
            base_url=url,
            viewport={"width": width, "height": 844 if width == PHONE else 800},
            locale=locale,
            # Far from any station's zone, so that a time shown in the browser's zone is noticed.
            timezone_id="Pacific/Auckland",
            has_touch=width == PHONE,
            reduced_motion="reduce",
            **options,
        )
        self.page = self.context.new_page()
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self.errors.append(f"uncaught: {error}"))
        self.page.on("request", self._on_request)

    def open(self, path="/"):
        self.page.goto(path)
        self.wait_until_loaded()
        return self.page

    def wait_until_loaded(self):
        """Wait until the page has its heading, and nothing on it is still loading."""
        self.page.locator("body:has(h1):not(:has([aria-busy=true]))").wait_for(state="attached")

    def audit(self):
        """The serious accessibility findings, and whether the page is wider than the screen."""
        if not AXE.exists():
            pytest.skip("axe-core is not installed: run `npm ci` in frontend/")
        self.wait_until_loaded()
        if not self.page.evaluate("'axe' in window"):
            # The debugger is not bound by the content security policy, so that stays on.
            self.page.evaluate(AXE.read_text() + ";null")
        too_wide = self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
        return self.page.evaluate(_RUN_AXE) + ([f"{too_wide} px wider than the screen"] if too_wide > 0 else [])

    def allow_errors(self, *words):
        """Forget the errors that hold one of these words, such as the 401 of a wrong password."""
        self.errors = [each for each in self.errors if not any(word in each for word in words)]

    def _on_console(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} {json.dumps(message.location.get('url'))}")

    def _on_request(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:")):
            self.errors.append(f"a request left the hub: {request.url}")
