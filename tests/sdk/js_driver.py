"""The game on the JavaScript SDK, in a browser. Its side is game.html."""

import json
import re
from pathlib import Path

from tests.sdk.driver import NEW_GAME, NO_AUTOSAVE, PATIENCE_SECONDS, Device, Refused
from tests.support.browser import CLEARING_PAGES, clear_site_data

# The calls whose options JavaScript takes one by one, and not as an object.
_POSITIONAL = ("account.recovery_code", "account.export")


def pages(api):
    sdk = api.http.get("/sdk/grantlane.js").raise_for_status()
    return CLEARING_PAGES | {
        "/": ({"Content-Type": "text/html"}, Path(__file__).with_name("game.html").read_bytes()),
        "/sdk/grantlane.js": ({"Content-Type": "text/javascript"}, sdk.content),
    }


def _camel(name):
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def _named(options):
    return {_camel(name): value for name, value in options.items()}


def _status(status):
    return {name: status.get(_camel(name)) for name in ("state", "code", "detail", "near_limit")}


class JsDevice(Device):
    def __init__(self, network, new_device):
        super().__init__(network)
        self._context, self._page = new_device(), None

    def start(self, state=NEW_GAME, *, schema=0, autosave_seconds=NO_AUTOSAVE):
        self._page = self._page or self._context.new_page()
        self._page.goto(self.network.url)
        self._game("start", [state, NEW_GAME, {"schema": schema, "autosaveSeconds": autosave_seconds}])
        return self

    def crash(self):
        self._page.evaluate("game.hasCrashed = true")
        self._page.goto(f"{self.network.url}/sdk/grantlane.js")

    def wipe(self):
        clear_site_data(self._page)

    def look(self):
        seen = json.loads(self._game("look"))
        return seen | {"status": _status(seen["status"]), "statuses": [*map(_status, seen["statuses"])]}

    def replace(self, state):
        self._game("replace", state)

    def play(self, **fields):
        self._game("play", fields)

    def break_extra(self, broken):
        self._page.evaluate("(broken) => { game.isBroken = broken }", broken)

    def answer(self, choice):
        self._game("answer", choice)

    def begin(self, name, *arguments, **options):
        if name in ("account.log_in", "account.link"):
            arguments = map(_named, arguments)
        rest = options.values() if name in _POSITIONAL else [_named(options)] if options else []
        call = self._game("begin", [_camel(name).split("."), [*arguments, *rest]])

        def result():
            outcome = json.loads(self._game("result", [call, PATIENCE_SECONDS * 1000]))
            if "refused" in outcome:
                raise Refused(*outcome["refused"])
            value = outcome.get("value")
            return _status(value) if isinstance(value, dict) and "nearLimit" in value else value

        return result

    def evaluate(self, script):
        return self._page.evaluate(script)

    def close(self):
        self._context.close()

    def _game(self, name, value=None):
        # As text, since Playwright is slow to carry a large object.
        return self._page.evaluate(f"(text) => game.{name}(JSON.parse(text))", json.dumps(value))
