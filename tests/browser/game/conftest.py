import re

import pytest

from tests.support.server import wait_for

# Without a graphics card, a small and still page is far quicker to draw.
CHEAP = {"reduced_motion": "reduce", "viewport": {"width": 820, "height": 560}}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True}
_IS_ON_TOP = """(element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const spots = [[left + 8, top + 3], [right - 8, bottom - 3]];
  return spots.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
}"""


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
        """`name` may leave out the price that follows it."""
        scope = self.card(within) if within else self.page
        return scope.get_by_role("button", name=re.compile(rf"^{re.escape(name)}( \S+ gold)?$"))

    def text(self, words, within="body"):
        return self.page.locator(within).get_by_text(words)

    @property
    def hero(self):
        return self.page.locator("h1 span").inner_text()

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

    def enabled(self, name, within=None):
        button = self.button(name, within).and_(self.page.locator(":enabled")).first
        self.see(button)
        self.page.clock.run_for(500)  # since the last tap
        return button

    def press(self, name, within=None):
        self.enabled(name, within).click()

    def double_tap(self, name, within=None, *, between):
        """The second tap comes 250 ms later on the same spot, once `between` holds and the screen has settled."""
        button = self.enabled(name, within)
        button.scroll_into_view_if_needed()
        wait_for(lambda: self.is_in_reach(button), "the button to take taps")
        box = button.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.click(*spot)
        self.page.clock.run_for(250)
        wait_for(between, "the first tap's effect")
        target = "([x, y]) => document.elementFromPoint(x, y).closest('button:enabled')?.textContent"
        second = wait_for(lambda: self.page.evaluate(target, spot), "a button under the finger")
        self.page.mouse.click(*spot)
        self.call("save")
        return second

    def call(self, method):
        return self.page.evaluate(f"import('./lane.js').then(({{ lane }}) => lane.{method}())")

    def wait(self, seconds):
        """Without the work of every tick in between."""
        self.page.clock.fast_forward(seconds * 1000)

    def is_in_reach(self, locator):
        """In view with no scrolling, and under nothing."""
        return locator.count() > 0 and all(each.evaluate(_IS_ON_TOP) for each in locator.all())

    def go_offline(self):
        self.page.route("**/api/**", lambda route: route.abort())

    def go_online(self):
        self.page.unroute("**/api/**")
        self.call("drain")

    def stored(self, condition):
        """The server's save, once it meets the condition."""
        return self.until(lambda: (save := self.player.data()) and condition(save) and save, "a save")

    def reload(self):
        self.page.reload()
        self.see(self.button("Bag"))

    def give(self, *ids, **fields):
        grant = self.player.gift(*ids, **fields)
        self.page.evaluate("void import('./lane.js').then(({ lane }) => lane.drain())")
        self.stored(lambda save: (save.get("grantAck") or {}).get("through", 0) >= grant["seq"])


@pytest.fixture
def visit(tower, new_device):
    """`visit(**options)` opens the game on a new device."""
    return lambda api=tower, time=0, **options: Visit(api, new_device(**CHEAP | options).new_page(), time)
