"""A real Chromium, or with `--firefox` a real Firefox, driven by Playwright. Playwright runs an event loop in the
test's thread while the browser is open, so a test that uses these fixtures calls `asyncio.run` in another thread."""

import os
import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.firefox import firefox, launch_firefox
from tests.support.server import wait_for

PATIENCE_MS = 20_000
# Else Chromium calls its maker's hosts as it starts.
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  reportError(new Error(`The page's policy blocked ${event.blockedURI} (${event.violatedDirective})`)));
"""
# What a test's origin serves for `clear_site_data`: paths, with their headers and content.
CLEARING_PAGES = {
    "/site-data": ({"Content-Type": "text/html"}, b'<!doctype html><link rel="icon" href="data:,">'),
    "/site-data/clear": ({"Clear-Site-Data": '"cookies", "storage"', "Cache-Control": "no-store"}, b""),
}
_MARK_AND_CLEAR = """async () => {
  localStorage.notYetCleared = true;
  await new Promise((resolve, reject) => Object.assign(indexedDB.open("notYetCleared"), {
    onsuccess: (event) => resolve(event.target.result.close()),
    onerror: (event) => reject(event.target.error),
  }));
  await fetch("/site-data/clear");
}"""
_IS_CLEARED = """async () =>
  !localStorage.notYetCleared && !(await indexedDB.databases()).some(({ name }) => name === "notYetCleared")"""


def chromium():
    # The headless shell opens a page in a fraction of the time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("GRANTLANE_TEST_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def missing(what):
    """Skip for want of a program, except in CI."""
    (pytest.fail if os.environ.get("GRANTLANE_TEST_NO_SKIP") else pytest.skip)(what)


def _lifetime(fixture_name, config):
    # Firefox takes seconds to start, and its run has no other tests that the event loop could disturb.
    return "session" if config.option.firefox else "module"


@pytest.fixture(scope=_lifetime)
def browser(pytestconfig):
    in_firefox = pytestconfig.option.firefox
    if in_firefox and not (program := firefox()):
        missing("This run needs Firefox: `apt install firefox-esr`, or set GRANTLANE_TEST_FIREFOX")
    if not in_firefox and not (program := chromium()):
        missing(
            "Browser tests need Chromium: `apt install chromium-headless-shell`, or set GRANTLANE_TEST_CHROMIUM"
        )
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        if in_firefox:
            yield launch_firefox(playwright, program)
        else:
            yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def new_device(browser):
    """`new_device(**options)` is a browser context with storage of its own; its pages are tabs.

    An uncaught error or a policy violation fails the test, unless the test takes it out of `device.errors`.
    """
    devices = []

    def new(**options):
        device = browser.new_context(**options)
        device.set_default_timeout(PATIENCE_MS)
        device.add_init_script(_REPORT_VIOLATIONS)
        device.errors = []
        device.on("weberror", lambda event: device.errors.append(str(event.error)))
        devices.append(device)
        return device

    yield new
    for device in devices:
        device.close()
    assert [error for device in devices for error in device.errors] == []


def clear_site_data(page):
    """Have the browser clear the storage and cookies of the page's origin, which serves `CLEARING_PAGES`.

    The page stays open and runs on. Another tab fetches the Clear-Site-Data header, so that the page's own
    policy and patched globals have no part in it.
    """
    with page.context.new_page() as tab:
        tab.goto(urljoin(page.url, "/site-data"))
        tab.evaluate(_MARK_AND_CLEAR)
        wait_for(lambda: tab.evaluate(_IS_CLEARED), "the site's data to be cleared")


class _Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path not in CLEARING_PAGES:
            return super().do_GET()
        headers, content = CLEARING_PAGES[self.path]
        self.send_response(200)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        return self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def other_origin(tmp_path_factory):
    """`other_origin({"index.html": text})` serves those files on another port, and gives its URL."""
    with ExitStack() as stack:

        def host(files):
            folder = tmp_path_factory.mktemp("origin")
            for name, text in files.items():
                (folder / name).write_text(text)
            server = stack.enter_context(
                ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder))
            )
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        yield host
