import pytest

from tests.support.server import wait_for


class Visit:
    """The example game in a tab whose clock moves only when the test says so."""

    def __init__(self, api, page, time=0):
        self.page = page
        page.clock.install(time=time)
        page.clock.pause_at(time + 60)
        with page.expect_request("**/api/auth/device*") as login:
            page.goto(api.url)
        # The same account, for looking at what the server holds.
        self.player = api.player(login.value.post_data_json["device_id"], opened=False)
        self.see(self.button("Fight"))

    def button(self, name, within=None):
        scope = self.card(within) if within else self.page
        return scope.get_by_role("button", name=name, exact=True)

    def card(self, title):
        return self.page.locator("#panel").get_by_role("group", name=title, exact=True)

    def gold(self, count):
        return self.page.locator("#header").get_by_role("img", name=f"{count} gold", exact=True)

    def until(self, condition, what):
        """Let the game's time pass until the condition holds."""

        def step():
            self.page.clock.run_for(200)
            return condition()

        return wait_for(lambda: condition() or step(), what, seconds=30)

    def see(self, locator):
        self.until(locator.count, locator)

    def press(self, name, within=None):
        button = self.button(name, within).and_(self.page.locator(":enabled")).first
        self.see(button)
        button.click()

    def stored(self, condition):
        """The server's save, once it meets the condition."""
        return self.until(lambda: (save := self.player.data()) and condition(save) and save, "a save")

    def reload(self):
        self.page.reload()
        self.see(self.button("Autoplay"))

    def give(self, *ids, **fields):
        grant = self.player.gift(*ids, **fields)
        self.page.evaluate("void import('./lane.js').then(({ lane }) => lane.drain())")
        self.stored(lambda save: (save.get("grantAck") or {}).get("through", 0) >= grant["seq"])


@pytest.fixture
def visit(tower, new_device):
    """`visit(**options)` opens the game on a new device."""
    # Without a graphics card, a small and still page is far quicker to draw.
    cheap = {"reduced_motion": "reduce", "viewport": {"width": 820, "height": 560}}
    return lambda **options: Visit(tower, new_device(**cheap | options).new_page())
