"""No network, lost answers and crashes."""

from random import Random

import pytest

from tests.sdk.driver import SAVES
from tests.sdk.steps import in_step, win

BATTLE = "POST /api/battle"


@pytest.mark.parametrize("crashes", [False, True], ids=["goes on", "crashes"])
def test_a_lost_answer_to_a_save(game, owner, crashes):
    club = win(game)
    ver = game.settle().owner().get("/api/save")["ver"]
    game.play(xp=1)
    game.call("consume", club, "sell")
    game.network.forget()
    game.network.fail(SAVES, "lost", then_offline=True)
    assert game.call("save")["state"] == "offline"
    assert [each.fate for each in game.network.seen(*SAVES) if each.answer] == ["lost"]
    in_step(game.restart() if crashes else game, owner)
    assert game.look()["conflicts"] == []
    assert (game.state["xp"], game.uids, owner.wallet()) == (1, [], {"gold": 15})
    # The lost one, and the one that acks the sale.
    assert owner.get("/api/save")["ver"] == ver + 2
    if not crashes:
        first, again, *_ = [each for each in game.network.seen(*SAVES) if each.answer]
        assert first.content == again.content and again.answer["replayed"]


def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(game, owner):
    game.network.forget()
    game.network.fail(SAVES, "busy")
    game.play(xp=1)
    assert game.call("save")["state"] == "offline"
    game.until(lambda seen: seen["status"]["state"] == "saved", "the retry")
    busy, again = game.network.seen(*SAVES)
    assert again.content == busy.content and again.at - busy.at >= 0.99


@pytest.mark.long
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
