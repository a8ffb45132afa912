"""Chromium on a real server, as a user would drive it."""

import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.app.server import EMAIL, PASSWORD
from tests.needs import missing

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 60_000
# The first is the same engine without the browser around it, and takes half the processor time.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]


@contextmanager
def chromium():
    if not (program := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        missing("Chromium is not installed.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, "--disable-gpu"])


class Visit:
    """One tab. Leaving it fails the test if the page logged an error or reached for another host."""

    def __init__(self, browser, server, **options):
        self.server, self.errors, self.requests = server, [], []
        # A spinner that turns is drawn sixty times a second, on the cores that the server needs.
        self.page = browser.new_page(base_url=server.address, reduced_motion="reduce", **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        errors = list(self.errors)
        self.page.context.close()
        if not failure:
            assert not errors, errors
            own = (f"{self.server.address}/", f"blob:{self.server.address}/", "data:")
            assert [url for url in self.requests if not url.startswith(own)] == []

    def sign_in(self, password=PASSWORD):
        self.page.get_by_label("Email").fill(EMAIL)
        self.page.get_by_label("Password").fill(password)
        self.click("Sign in")

    def open(self, tab="", dataset=None, query=""):
        """Signed in. `dataset` is a path of the API."""
        path = f"/ui/dataset/{tab}/?id={dataset.rpartition('/')[2]}&{query}" if dataset else f"/ui/{tab}"
        if self.page.url == "about:blank":
            self.page.goto("/ui/")
            self.page.evaluate("token => localStorage.setItem('datamind.token', token)", self.server.token)
        self.page.goto(path)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def add_file(self, name, content):
        self.page.get_by_label("Files to add").set_input_files({"name": name, "mimeType": "", "buffer": content})

    def download(self, kind):
        self.click("Download")
        with self.page.expect_download() as started:
            self.page.get_by_role("menuitem", name=kind).click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    def forgive(self, words):
        """Chromium logs each refused request as an error."""
        self.errors[:] = [error for error in self.errors if words not in error]

    def check_usable(self):
        """No serious finding of axe, and nothing that makes the whole page scroll sideways."""
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)
        # The report's frame runs no scripts, so axe cannot enter it.
        found = Axe().run(self.page, options={"resultTypes": ["violations"], "iframes": False}).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not serious, [(each["id"], node["html"]) for each in serious for node in each["nodes"]]
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
