"""Grants, items and the economy."""

from tests.sdk.steps import in_step, refusal, win


def test_a_missing_item_returns_as_and_where_it_was(game, owner):
    owner.gift("cellar-rat", "oak-club")
    rat, club = game.settle().state["bag"]
    armed = rat | {"level": 9, "weapon": club | {"sharpened": True}}
    game.play(bag=[], party=[armed])
    game.settle()
    for careless in ([armed | {"weapon": None}], []):
        game.play(party=careless)
        in_step(game, owner)
        rats = game.state["party"]
        assert (rats, game.state["bag"]) == ([armed], [])


def test_battles_say_why_they_were_not_credited(game):
    assert game.call("battle", "rat", won=False, chain="one")["reason"] == "lost"
    assert game.call("battle", "boss")["reason"] == "locked"
    assert refusal(game, "battle", "no-such-encounter").code == "bad_request"
    game.play(maxFloor=3)
    assert [win(game, "boss")] == game.uids


def test_the_economy(game, owner, api):
    poor = refusal(game, "buy", "egg")
    assert (poor.code, poor.status, poor.problem["needed"]) == ("insufficient_funds", 409, 20)
    assert game.call("rewards")["third-floor"]["locked"]
    game.play(maxFloor=3)
    assert game.call("claim", "third-floor")["currency"] == {"gold": 100}
    assert refusal(game, "claim", "third-floor").code == "already_claimed"

    assert game.call("shop")["egg"]["price"] == {"gold": 20}
    for egg in game.call("buy", "egg", 2)["items"]:
        game.call("hatch", egg["uid"])
    assert [item["id"] for item in game.state["bag"]] == ["cellar-rat"] * 2
    rats = game.uids
    breeding = game.call("breed", rats)
    assert game.call("breedings") == [breeding]
    assert refusal(game, "collect", breeding["id"]).code == "not_ready"
    api.clock.advance(seconds=30)
    [egg] = game.call("collect", breeding["id"])["items"]

    assert game.call("dismantle", rats)["currency"] == {"gold": 6}
    assert refusal(game, "dismantle", rats).code == "item_unavailable"
    game.call("spend", {"gold": 1}, {"xp": 2})
    assert (game.uids, game.state["xp"], game.call("wallet")) == ([egg["uid"]], 2, {"gold": 65})
    page = game.call("ledger", limit=2)
    assert ([entry["amount"] for entry in page["entries"]], page["more"]) == ([-1, 6], True)
    in_step(game, owner)
