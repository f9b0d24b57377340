"""Saves as edits: the text that they count from, and when a save goes whole."""

import pytest

from tests.sdk.driver import SAVES
from tests.sdk.steps import in_step
from tests.support.client import noise, ok

WHOLE, EDITS = SAVES
# Neither SDK would write these so. The strings look like the answer's own structure.
FOREIGN = (
    rb'"odd":{"9":1.50,"1":1E2,"data":{"current":[]},"s":"\u00e9\/\ud83d\ude00\uD800","t":"\\\"data\":{]\\"}'
)


def sent(game):
    """The route and the refusal, if any, of each save since the last look."""
    saves = [(each.route, each.answer.get("code")) for each in game.network.seen(*SAVES) if each.answer]
    game.network.forget()
    return saves


def save_as_another_client(owner):
    owner.open()
    ok(owner.save(b"{%b,%b" % (FOREIGN, owner.text()[1:])))


@pytest.fixture(autouse=True)
def large_enough_for_edits(game, owner):
    game.play(pad=noise(0, 2000))
    game.settle().network.forget()


def test_edits_count_bytes_through_every_kind_of_character(game, owner):
    for xp, hero in enumerate(["Zoë", "Zoé", "😀😀", "😀😁", "\ufeff😁", "\ud83d", "\ud83e", "\udc00\0"]):
        game.play(motto=hero, xp=xp, last=hero)
        in_step(game, owner)
        assert sent(game) == [(EDITS, None)]


@pytest.mark.parametrize("restarts", [False, True], ids=["goes on", "crashes"])
def test_edits_count_from_another_clients_spelling(game, owner, restarts):
    save_as_another_client(owner)
    game.restart().settle()
    assert sent(game) == [] and FOREIGN in owner.text()
    game.network.fail(SAVES, "lost", then_offline=True)
    game.play(xp=1)
    assert game.call("save")["state"] == "offline"
    in_step(game.restart() if restarts else game, owner)
    game.play(xp=2)
    in_step(game, owner)
    assert set(sent(game)) == {(EDITS, None)} and game.look()["conflicts"] == []


def test_edits_count_from_the_side_that_won_a_conflict(game, owner):
    save_as_another_client(owner)
    game.network.offline = True
    game.play(xp=1)
    game.call("save")
    game.restart().network.offline = False
    game.begin("save")
    game.choose("theirs").network.forget()
    game.play(xp=2)
    in_step(game, owner)
    assert sent(game) == [(EDITS, None)]


def test_a_game_that_only_reorders_its_keys_still_sends_edits(game, owner):
    for xp in range(1, 3):
        game.replace(
            dict(sorted(game.state.items(), key=lambda item: (item[0] == "pad", item), reverse=xp % 2))
        )
        game.settle().play(xp=xp)
        in_step(game, owner)
    assert set(sent(game)) == {(EDITS, None)}


def test_edits_follow_a_dismantle(game, owner):
    first, _, held = owner.gift(*["oak-club"] * 3)["items"]
    game.settle().play(bag=game.state["bag"][:2], party=[{"weapon": game.state["bag"][2]}])
    game.call("dismantle", [first["uid"], held["uid"]])
    in_step(game, owner)
    assert game.state["party"] == [{"weapon": None}] and set(sent(game)) == {(EDITS, None)}


def test_a_save_goes_whole_when_its_edits_are_refused(game, owner):
    # Only the server knows the text that a dismantle leaves of another client's spelling.
    [club] = owner.gift("oak-club")["items"]
    game.settle()
    save_as_another_client(owner)
    game.restart().settle().network.forget()
    game.call("dismantle", [club["uid"]])
    game.settle().play(xp=1)
    in_step(game, owner)
    assert sent(game) == [(EDITS, "bad_patch"), (WHOLE, None), (EDITS, None)]
    assert (game.uids, owner.wallet()) == ([], {"gold": 3})


def test_a_save_goes_whole_when_edits_are_no_smaller(game, owner):
    game.play(pad=[{"": str(n)} for n in range(500)])
    in_step(game, owner)
    assert sent(game) == [(WHOLE, None)]


def test_an_older_server_is_asked_only_once(game, owner):
    game.network.is_old = True
    for xp in range(1, 4):
        game.play(xp=xp)
        assert game.call("save")["state"] == "saved" and owner.data()["xp"] == xp
    assert sent(game) == [(EDITS, "bad_request"), *[(WHOLE, None)] * 3]
    owner.open()
    game.call("take_over")
    game.play(xp=4)
    in_step(game, owner)
    assert sent(game) == [(WHOLE, None)]


@pytest.mark.parametrize("lost", ["the refusal", "the whole save", "the standing", "a newer server's answer"])
def test_a_lost_answer_around_an_older_server_writes_once(game, owner, lost):
    [club] = owner.gift("oak-club")["items"]
    game.settle().network.forget()
    ver = owner.get("/api/save")["ver"]
    game.network.is_old = lost != "a newer server's answer"
    route = {"the whole save": WHOLE, "the standing": "GET /api/save/status"}.get(lost, EDITS)
    game.network.fail([route], "lost", then_offline=True)
    game.call("consume", club["uid"], "sell")
    assert game.call("save")["state"] == "offline"
    game.network.is_old = True
    in_step(game, owner)
    # The sale, and the save that acks what it paid.
    assert (owner.get("/api/save")["ver"], owner.wallet()) == (ver + 2, {"gold": 5})
    assert {code for _, code in sent(game)} == {None, "bad_request"}
    assert game.uids == []
