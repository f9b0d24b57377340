"""A test that takes `device` or `game` runs once on each SDK."""

from contextlib import ExitStack, closing

import pytest

from tests.sdk.driver import GAME
from tests.sdk.js_driver import JsDevice, pages
from tests.sdk.network import network_to
from tests.sdk.python_driver import PythonDevice
from tests.sdk.tabs import Tabs
from tests.support.app import serving


@pytest.fixture(scope="package")
def api(database_url):
    with serving(database_url, GAME, token_hours=24) as api:
        yield api


@pytest.fixture(scope="module")
def tabs(browser):
    with closing(Tabs(browser)) as tabs:
        yield tabs


@pytest.fixture(params=["python", "js"])
def device(request, api, tmp_path_factory):
    """`device()` is a new device with a network of its own. Its game is not yet running."""
    tabs = request.getfixturevalue("tabs") if request.param == "js" else None
    with ExitStack() as stack:

        def new(server=api):
            network = stack.enter_context(network_to(server, pages(server) if tabs else {}))
            if tabs:
                made = JsDevice(network, stack.enter_context(tabs.lent()))
            else:
                made = PythonDevice(network, tmp_path_factory.mktemp("device"))
            stack.callback(made.close)
            return made

        yield new


@pytest.fixture
def game(device):
    """A new player's running game, all saved."""
    game = device().start()
    game.play(hero="Ash", maxFloor=1)
    return game.settle()


@pytest.fixture
def owner(game):
    return game.owner()
