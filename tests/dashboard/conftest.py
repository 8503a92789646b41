import contextlib

import pytest
from playwright.sync_api import expect

from tests.dashboard.sites import Site, full_season
from tests.support.browser import Visitor, chromium

expect.set_options(timeout=30_000)


# Not for the session: Playwright keeps an event loop running in this thread, which other tests must not find.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitors():
    """Fails the test if any of its visitors saw a console error that the test did not expect."""
    visitors = []
    yield visitors
    for visitor in visitors:
        visitor.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture
def visit(browser, visitors):
    def make(site, **options):
        visitors.append(Visitor(browser, site.url, **options))
        return visitors[-1]

    return make


@pytest.fixture
def new_site(tmp_path, visitors):
    with contextlib.ExitStack() as stack:

        def make(**flags):
            return stack.enter_context(stack.enter_context(Site(tmp_path / "site", **flags)).served())

        yield make
        # They leave before the hub does, or their polls would fail.
        for visitor in visitors:
            visitor.context.close()


@pytest.fixture
def site(new_site):
    """An empty hub of the test's own."""
    return new_site()


@pytest.fixture(scope="package")
def season(tmp_path_factory):
    """A hub with a season behind it, which tests share and so must not change."""
    with full_season(tmp_path_factory.mktemp("season")) as site:
        yield site
