"""A real Chromium, driven by Playwright. Playwright runs an event loop in the test's thread for as long as
the browser is open, so a test that uses these fixtures calls `asyncio.run` in another thread."""

import os
import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 20_000
# Else Chromium calls its maker's hosts as it starts.
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  reportError(new Error(`The page's policy blocked ${event.blockedURI} (${event.violatedDirective})`)));
"""


def chromium():
    # The headless shell opens a page in a fraction of the time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("GRANTLANE_TEST_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def missing(what):
    """Skip for want of a program, except in CI."""
    (pytest.fail if os.environ.get("GRANTLANE_TEST_NO_SKIP") else pytest.skip)(what)


@pytest.fixture(scope="module")
def browser():
    if not (program := chromium()):
        missing(
            "Browser tests need Chromium: `apt install chromium-headless-shell`, or set GRANTLANE_TEST_CHROMIUM"
        )
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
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


class _Files(SimpleHTTPRequestHandler):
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
