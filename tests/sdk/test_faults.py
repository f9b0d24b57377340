"""No network, lost answers and crashes."""

from random import Random

import pytest

from tests.sdk.driver import NEW_GAME, SAVES
from tests.sdk.steps import in_step, win

BATTLE, BUY, DISMANTLE = "POST /api/battle", "POST /api/shop/buy", "POST /api/dismantle"
either_way = pytest.mark.parametrize("crashes", [False, True], ids=["goes on", "crashes"])


def lose_answer(game, routes, crashes, name, *arguments):
    """The server carries the call out, and the network dies before the answer. Then it comes back."""
    game.network.forget()
    game.network.fail(routes, "lost", then_offline=True)
    result = game.begin(name, *arguments)
    game.shows("offline")
    assert [each.fate for each in game.network.seen(*routes) if each.answer] == ["lost"]
    if crashes:
        game.restart()
    game.settle()
    assert game.look()["conflicts"] == []
    return None if crashes else result()


def test_offline_play_survives_a_crash_and_catches_up(game, owner):
    game.network.offline = True
    game.begin("battle", "rat")
    game.play(maxFloor=3)
    game.begin("battle", "boss")
    assert game.call("save")["state"] == "offline"
    assert game.restart().state["maxFloor"] == 3
    in_step(game, owner)
    assert len(game.uids) == 2 and owner.wallet() == {"gold": 20}


def test_battles_that_waited_are_not_burned_by_arriving_at_once(game, owner):
    game.network.offline = True
    game.call("drain")
    assert game.call("save")["state"] == "offline"
    waiting = [game.begin("battle", "siege") for _ in range(3)]
    game.settle()
    assert [result()["credited"] for result in waiting] == [True] * 3
    assert game.call("battle", "siege")["reason"] == "rate_cap"
    assert (len(game.uids), owner.wallet()) == (3, {"gold": 30})


def test_the_very_first_start_may_be_offline(device):
    game = device()
    game.network.offline = True
    game.start().shows("offline")
    game.play(hero="Ash")
    game.begin("battle", "rat")
    game.call("save")
    game.restart().settle()
    in_step(game, game.owner())
    assert (game.state["hero"], len(game.uids), game.look()["conflicts"]) == ("Ash", 1, [])


@either_way
def test_a_lost_answer_to_a_save(game, owner, crashes):
    club = win(game)
    ver = game.settle().owner().get("/api/save")["ver"]
    game.play(xp=1)
    game.call("consume", club, "sell")
    lose_answer(game, SAVES, crashes, "save")
    in_step(game, owner)
    assert (game.state["xp"], game.uids, owner.wallet()) == (1, [], {"gold": 15})
    # The lost one, and the one that acks the sale.
    assert owner.get("/api/save")["ver"] == ver + 2
    if not crashes:
        first, again, *_ = [each for each in game.network.seen(*SAVES) if each.answer]
        assert first.content == again.content and again.answer["replayed"]


@either_way
def test_a_lost_answer_to_a_battle(game, owner, crashes):
    result = lose_answer(game, [BATTLE], crashes, "battle", "rat")
    in_step(game, owner)
    assert (len(game.uids), len(game.look()["rewards"]), owner.wallet()) == (1, 1, {"gold": 10})
    assert crashes or [item["uid"] for item in result["grant"]["items"]] == game.uids


@either_way
def test_a_lost_answer_to_a_purchase(game, owner, crashes):
    owner.gift(currency={"gold": 10})
    lose_answer(game, [BUY], crashes, "buy", "lesson")
    in_step(game, owner)
    assert (game.state["xp"], owner.wallet()) == (7, {"gold": 6})


@either_way
def test_a_lost_answer_to_a_dismantle(game, owner, crashes):
    first, kept, last = [item["uid"] for item in owner.gift(*["oak-club"] * 3)["items"]]
    game.settle().network.fail([DISMANTLE], "lost", then_offline=True)
    game.begin("dismantle", [first, last])
    game.shows("offline")
    assert [item["uid"] for item in owner.data()["bag"]] == [kept]
    game.play(xp=4, bag=game.state["bag"][::-1])
    game.call("save")
    in_step(game.restart() if crashes else game, owner)
    assert (game.uids, game.state["xp"], owner.wallet()) == ([kept], 4, {"gold": 6})
    assert game.look()["conflicts"] == []


@pytest.mark.parametrize("survives", ["the store", "the store and the game's own copy", "nothing"])
def test_a_crash_between_a_drop_and_its_save(game, owner, survives):
    code = game.call("account.recovery_code")
    game.network.fate_of = lambda route: "dropped" if route in SAVES else "delivered"
    owner.gift(extra={"xp": 5})
    game.begin("battle", "rat")
    game.until(lambda seen: seen["state"]["bag"], "the drop")
    own, [club] = game.state, game.uids
    game.crash()
    assert owner.data()["bag"] == []
    game.network.fate_of = lambda route: "delivered"
    if survives == "nothing":
        game.wipe()
        game.start().call("account.log_in", {"recovery_code": code})
    else:
        game.start(own if "own copy" in survives else NEW_GAME)
    in_step(game, owner)
    assert (game.uids, game.state["xp"], game.state["hero"], owner.wallet()) == (
        [club],
        5,
        "Ash",
        {"gold": 10},
    )


def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(game, owner):
    game.network.forget()
    game.network.fail(SAVES, "busy")
    game.play(xp=1)
    assert game.call("save")["state"] == "offline"
    game.until(lambda seen: seen["status"]["state"] == "saved", "the retry")
    busy, again = game.network.seen(*SAVES)
    assert again.content == busy.content and again.at - busy.at >= 0.99


def test_every_reward_is_held_once_after_a_random_run_of_faults(game, owner):
    dice, fates = Random(6), Random(7)
    owner.gift(*["oak-club"] * 8, currency={"gold": 1000})
    game.settle()
    # Timing decides which request draws which fate, so two are not left to chance.
    game.network.fail([BATTLE], "dropped")
    game.network.fail([BATTLE], "lost")
    game.network.fate_of = lambda route: fates.choices(["delivered", "dropped", "lost"], [8, 1, 1])[0]
    battles = lessons = gifts = 0
    given_up = {}
    actions = ["battle", "battle", "buy", "gift", "sell", "dismantle", "offline", "offline", "drain"] * 4
    dice.shuffle(actions)
    for step, action in enumerate(actions, 1):
        game.play(maxFloor=step)
        uid = next((each for each in game.uids if each not in given_up), None)
        if action == "battle":
            game.begin("battle", "rat")
            battles += 1
        elif action == "buy":
            game.begin("buy", "lesson")
            lessons += 1
        elif action == "gift":
            owner.gift("oak-club", extra={"xp": 100})
            gifts += 1
        elif action == "sell" and uid:
            game.call("consume", uid, "sell")
            given_up[uid] = 5
        elif action == "dismantle" and uid:
            game.begin("dismantle", [uid])
            given_up[uid] = 3
        game.network.offline = action == "offline"
        game.call("drain")
        if step % 12 == 0:
            game.restart()
    game.network.fate_of = lambda route: "delivered"
    in_step(game, owner)

    assert set(given_up.values()) == {3, 5}
    assert {each.fate for each in game.network.seen(*SAVES, BATTLE)} == {"delivered", "dropped", "lost"}
    assert len(set(game.uids)) == len(game.uids) == 8 + battles + gifts - len(given_up)
    assert {row["uid"] for row in owner.inventory()["rows"]} == set(game.uids) - set(given_up)
    assert (game.state["xp"], game.state["maxFloor"]) == (7 * lessons + 100 * gifts, 36)
    assert owner.wallet() == {"gold": 1000 + 10 * battles - 4 * lessons + sum(given_up.values())}
    assert not {"item_missing", "item_duplicated", "item_dead"} & set(owner.flags())
