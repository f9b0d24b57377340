import pytest

from tests.core.inventory.games import holding, uids
from tests.features.economy.play import GAME, buy, elsewhere, post
from tests.support.client import ok, refused


def test_a_price_that_rose_since_it_was_shown_is_refused_and_takes_nothing(player, serve):
    parents = uids(holding(player, "ember-newt", "cellar-rat"))
    player.gift(currency={"gold": 500})
    shown = player.get("/api/shop")["offers"]["cloak"]["price"]
    quote = player.get("/api/breed/quote", first=parents[0], second=parents[1])
    assert quote == {"price": {"gold": 10}, "seconds": 600}
    dearer = GAME.replace("{ gold = 1 }, items", "{ gold = 90 }, items").replace("gold = 10 }", "gold = 11 }")
    later = elsewhere(player, serve(dearer))

    assert refused(buy(later, "cloak", max_price=shown), 409, "price_rose")["price"] == {"gold": 90}
    bred = post(later, "breed", parents=parents, max_price=quote["price"])
    assert refused(bred, 409, "price_rose")["price"] == {"gold": 11}

    assert (later.wallet(), later.get("/api/shop")["offers"]["cloak"]["left"]) == ({"gold": 500}, 5)
    ok(buy(later, "cloak"))
    ok(post(later, "breed", parents=parents, max_price={"gold": 20}))
    assert later.wallet() == {"gold": 399}


@pytest.mark.parametrize(
    ("offer", "count", "most", "is_sold"),
    [
        ("club", 2, {"gold": 6}, True),
        ("club", 2, {"gold": 5}, False),
        ("mixed", 1, {"gold": 99}, False),
        ("mixed", 1, {"gold": 8, "gems": 1, "ore": 0}, True),
        ("local", 1, {}, True),
        ("club", 1, {}, False),
    ],
)
def test_it_bounds_the_total_in_every_currency(player, offer, count, most, is_sold):
    player.gift(currency={"gold": 50, "gems": 5})
    answer = buy(player, offer, count=count, max_price=most)
    ok(answer) if is_sold else refused(answer, 409, "price_rose")


def test_a_purchase_that_was_made_is_replayed_whatever_the_limit(player):
    player.gift(currency={"gold": 50})
    first = ok(buy(player, "club", request_id="r", max_price={"gold": 3}))
    assert ok(buy(player, "club", request_id="r", max_price={})) == first | {"replayed": True}
