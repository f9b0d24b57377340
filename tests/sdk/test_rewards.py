"""Grants, items and the economy."""

from tests.sdk.steps import in_step, progress, refusal, support, win


def test_extra_is_applied_once_though_the_game_drops_the_ack(game, owner):
    gift = owner.gift("oak-club", extra={"xp": 5})
    assert game.settle().look()["rewards"] == [gift]
    game.replace(progress(game.state) | {"hero": "Birch"})
    game.settle().restart()
    in_step(game, owner)
    assert (game.state["xp"], len(game.uids), game.look()["rewards"]) == (5, 1, [])


def test_a_grant_whose_hook_fails_waits_and_is_not_silent(game, owner):
    game.break_extra(True)
    owner.gift("oak-club", extra={"xp": 5})
    status = game.call("drain")
    assert (status["state"], status["code"]) == ("refused", "hook_failed")
    club = win(game)
    game.call("save")
    assert (game.state["xp"], game.uids) == (0, [club])
    assert [grant["extra"] for grant in owner.pending()] == [{"xp": 5}]
    game.break_extra(False)
    in_step(game, owner)
    assert (game.state["xp"], len(game.uids)) == (5, 2)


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


def test_a_consumed_item_pays_once_and_a_revoked_one_leaves(game, owner):
    sold, gift = win(game), owner.gift("rusty-sword")
    game.settle().network.offline = True
    game.call("consume", sold, "sell")
    assert game.uids == [gift["items"][0]["uid"]]
    game.call("save")
    game.restart().settle()
    support(owner, "revoke", seq=gift["seq"])
    in_step(game, owner)
    assert (game.uids, game.call("wallet")) == ([], {"gold": 15})
    assert "item_missing" not in owner.flags()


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


def test_time_away_is_paid_once_though_unsent_progress_waits(game, owner, api):
    game.network.offline = True
    game.play(xp=1)
    game.call("save")
    game.crash()
    api.clock.advance(hours=3)
    game.network.offline = False
    game.start().settle().restart()
    in_step(game, owner)
    assert (game.state["rested"], game.state["xp"]) == (3, 1)
