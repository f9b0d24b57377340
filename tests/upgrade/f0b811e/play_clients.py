"""Play the release's SDK scenario game, on `python` or `js`, against the server at a URL."""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from tests.sdk.driver import SAVES
from tests.sdk.js_driver import JsDevice
from tests.sdk.network import network_to
from tests.sdk.python_driver import PythonDevice
from tests.sdk.steps import in_step, win
from tests.support.browser import _QUIET, chromium
from tests.support.client import Api, noise

# The release's bundle, not the one that the server offers.
PAGES = {
    "/": ({"Content-Type": "text/html"}, Path("tests/sdk/game.html").read_bytes()),
    "/sdk/grantlane.js": ({"Content-Type": "text/javascript"}, Path("clients/js/grantlane.js").read_bytes()),
}


def play(device):
    game = device().start()
    game.play(hero="Zoë 🐉", maxFloor=1, log=[noise(n, 100) for n in range(300)])
    owner = game.settle().owner()
    in_step(game, owner)
    assert "data" in game.network.seen("POST /api/save")[-1].body

    # A patch, whose first answer is lost.
    game.network.forget()
    game.network.fail(SAVES, "lost")
    game.play(maxFloor=2)
    in_step(game, owner)
    sent = game.network.seen(*SAVES)
    assert [("patch" in each.body, each.answer["replayed"]) for each in sent] == [(True, False), (True, True)]

    gift = owner.gift("iron-sword", extra={"xp": 5})["items"][0]["uid"]
    game.settle()
    club = win(game)
    in_step(game, owner)
    assert (game.state["xp"], game.uids) == (5, [gift, club])

    other = device().join(owner)
    assert other.state == game.state
    other.play(hero="There")
    in_step(other, owner)
    game.play(hero="Here")
    assert game.call("save")["state"] == "elsewhere"
    game.begin("take_over")
    conflict = game.conflict()
    assert conflict["code"] == "version_conflict" and conflict["theirs"]["state"] == other.state
    assert [conflict[side]["summary"]["/hero"] for side in ("mine", "theirs")] == ["Here", "There"]
    in_step(game.choose("mine"), owner)
    in_step(game.restart(), owner)
    assert (game.state["hero"], game.state["xp"], game.uids) == ("Here", 5, [gift, club])


def main(sdk, url, ops_key):
    with ExitStack() as stack:
        http = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False))
        if sdk == "js":
            playwright = stack.enter_context(sync_playwright())
            browser = playwright.chromium.launch(executable_path=chromium(), args=_QUIET)

        def device():
            network = stack.enter_context(network_to(Api(http, ops_key, None, None), PAGES))
            if sdk == "js":
                made = JsDevice(network, browser.new_context)
            else:
                made = PythonDevice(network, Path(stack.enter_context(tempfile.TemporaryDirectory())))
            stack.callback(made.close)
            return made

        play(device)


main(*sys.argv[1:])
