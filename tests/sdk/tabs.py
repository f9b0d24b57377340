"""Browser tabs that devices take in turn, since a new one costs more than most tests do.

A device's storage is still its own: its network has a port, and so an origin, that no other has had.
"""

from contextlib import contextmanager

from tests.support.browser import PATIENCE_MS


class Tabs:
    def __init__(self, browser):
        self._browser, self._idle = browser, []

    @contextmanager
    def lent(self):
        """An uncaught error in the page fails the test."""
        page = self._idle.pop() if self._idle else self._browser.new_context().new_page()
        page.set_default_timeout(PATIENCE_MS)
        errors = []

        def note(error):
            errors.append(str(error))

        page.on("pageerror", note)
        yield page
        page.remove_listener("pageerror", note)
        self._idle.append(page)
        assert errors == []

    def close(self):
        for page in self._idle:
            page.context.close()
