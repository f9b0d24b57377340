"""Boards and tiles."""

from tests.sdk.steps import refusal
from tests.support.client import ok


def test_a_score_waits_out_an_outage_and_counts_once(game, owner):
    assert refusal(game, "boards.submit", "floors", 9).code == "forbidden"
    game.network.fail(["POST /api/boards/points"], "lost", then_offline=True)
    game.begin("boards.submit", "points", "1e400")
    game.shows("offline")
    game.restart().settle()
    assert game.call("boards.submit", "points", "1e400") == {"period": "all", "score": "2e+400"}
    me = game.call("boards.me", "points")["me"]
    assert (me["name"], me["account_id"]) == ("Ash", owner.account)
    assert me in game.call("boards.around", "points", limit=2)["entries"]
    assert me in game.call("boards.page", "points", limit=5)["entries"]
    assert game.call("boards.list")["points"]["client"]


def test_a_tile_is_paid_for_once_though_the_answer_is_lost(game, owner):
    owner.gift(currency={"gold": 100})
    tile = game.call("tiles.page", limit=5)["tiles"][-1]["tile"]
    assert game.call("tiles.reserve", [tile])["price"] == 10
    assert refusal(game, "tiles.take", [tile], 9).problem["price"] == 10
    game.network.fail(["POST /api/tiles/take"], "lost")
    assert game.call("tiles.take", [tile], 10)["price"] == 10
    assert game.call("tiles.heat", tile, 5)["tiles"][0]["heat"] == 15
    assert ([each["tile"] for each in game.call("tiles.mine")["held"]], owner.wallet()) == (
        [tile],
        {"gold": 85},
    )
    ok(owner.ops("delete", {"confirm": owner.account}))
