"""The game's prices change between the moment they are shown and the purchase."""

import pytest

from tests.sdk.driver import GAME
from tests.sdk.steps import refusal

DEARER = GAME.replace("price = { gold = 4 }", "price = { gold = 90 }").replace(
    "[[breed]]", "[[breed]]\nprice = { gold = 7 }"
)


@pytest.fixture
def raise_prices(game, owner, api, serve):
    owner.gift("cellar-rat", "cellar-rat", currency={"gold": 1000})
    game.settle()
    return lambda: setattr(game.network, "api", serve(DEARER, clock=api.clock, token_hours=24))


def test_a_purchase_pays_no_more_than_the_price_last_read(game, raise_prices):
    game.call("shop")
    game.call("buy", "lesson", 3)
    raise_prices()
    for _ in range(2):
        rose = refusal(game, "buy", "lesson")
        assert (rose.code, rose.problem["price"]) == ("price_rose", {"gold": 90})
    game.call("buy", "lesson", 1, max_price=None)
    game.call("shop")
    assert refusal(game, "buy", "lesson", 1, max_price={"gold": 89}).code == "price_rose"
    game.call("buy", "lesson")
    assert game.call("wallet") == {"gold": 1000 - 12 - 180}


def test_a_breeding_pays_no_more_than_its_quote(game, raise_prices):
    rats = game.uids
    assert game.call("breeding_quote", rats) == {"price": {}, "seconds": 30}
    raise_prices()
    assert refusal(game, "breed", rats[::-1]).code == "price_rose"
    assert game.call("breeding_quote", rats)["price"] == {"gold": 7}
    game.call("breed", rats)
    assert game.call("wallet") == {"gold": 993}
