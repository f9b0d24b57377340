"""What a device kept under a released SDK, opened by today's."""

import importlib
import sys
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from tests.sdk.driver import SAVES
from tests.sdk.js_driver import JsDevice
from tests.sdk.steps import in_step
from tests.support.client import noise
from tests.upgrade.releases import RELEASES

# Nothing more reaches IndexedDB, so the closing page's note in localStorage is all that it leaves.
NO_TIME = "IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ get: () => ({}) }) }); 0"


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.commit[:7])
def clients(request, tmp_path_factory):
    tree = tmp_path_factory.mktemp("release") / "tree"
    request.param.unpack(tree)
    return tree / "clients"


@contextmanager
def released_sdk(game, clients):
    """A game that starts within this runs on the release's SDK."""
    if isinstance(game, JsDevice):
        bundle = {"Content-Type": "text/javascript"}, (clients / "js/grantlane.js").read_bytes()
        with patch.dict(game.network.pages, {"/sdk/grantlane.js": bundle}):
            yield
        return
    with patch.dict(sys.modules), patch("sys.path", [str(clients / "python"), *sys.path]):
        for name in [name for name in sys.modules if name.startswith("grantlane_client")]:
            del sys.modules[name]
        released = importlib.import_module("grantlane_client")
    with patch("tests.sdk.python_driver.connect", released.connect):
        yield


def played_on_the_release(game, clients):
    with released_sdk(game, clients):
        game.start().play(pad=noise(0, 2000))
    owner = game.settle().owner()
    owner.gift("oak-club")
    game.settle().network.forget()
    return owner


@pytest.mark.parametrize("fate", ["lost", "dropped"])
def test_a_patch_that_was_in_flight_finishes(device, clients, fate):
    owner = played_on_the_release(game := device(), clients)
    game.network.fail(SAVES, fate, then_offline=True)
    game.play(xp=1)
    game.call("consume", game.uids[0], "sell")
    assert game.call("save")["state"] == "offline"
    assert "patch" in game.network.seen(*SAVES)[0].body
    game.play(maxFloor=2)
    game.call("save")
    game.restart().network.forget()
    in_step(game, owner)
    assert (game.state["xp"], game.state["maxFloor"], game.uids, owner.wallet()) == (1, 2, [], {"gold": 5})
    saves = [each for each in game.network.seen(*SAVES) if each.answer]
    assert {("edits" in each.body, each.answer.get("code")) for each in saves} == {(True, None)}


@pytest.mark.parametrize("device", ["js"], indirect=True)
def test_a_closing_pages_note_is_read(device, clients):
    owner = played_on_the_release(game := device(), clients)
    game.network.offline = True
    game.evaluate(NO_TIME)
    game.play(xp=7)
    game.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))")
    assert '"op":"replace"' in game.evaluate("Object.values(localStorage).join()")
    in_step(game.restart(), owner)
    assert game.state["xp"] == 7
