import pytest

from tests.app.dashboard.browser import Visit, chromium


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other event loop can."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, server):
    with Visit(browser, server) as visit:
        yield visit
