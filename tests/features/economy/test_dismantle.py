import json
from functools import partial

import jsonpatch

from tests.core.inventory.games import ack, held, holding, offered, roll_back, sell, tombs, uids
from tests.features.economy.play import dismantle, elsewhere, outcomes
from tests.support.client import ok, put, refused, together


def test_the_patch_gives_the_stored_save_and_the_next_save_follows_it(player):
    items = player.gift(*["oak-club"] * 16, "cellar-rat")["items"]
    bag, (stashed, odd, worn, weapon, hero) = items[:12], items[12:]
    save = {
        "bag": bag,
        "stash": {"a/b~c": stashed, "cut \ud83d": odd},
        "worn": {"hand": worn},
        "party": [{**hero, "weapon": weapon}],
        **ack(1),
    }
    ok(player.save(json.dumps(save).encode()))
    gone = [bag[2], bag[9], bag[10], stashed, odd, worn, weapon]

    answer = ok(dismantle(player, *gone, bag[2]))

    stored = player.get("/api/save")
    assert (answer["ver"], jsonpatch.apply_patch(save, answer["patch"])) == (stored["ver"], stored["data"])
    assert (stored["data"]["stash"], stored["data"]["worn"]) == ({}, {"hand": None})
    assert answer["grant"]["currency"] == player.wallet() == {"gold": 21}
    assert tombs(player) == dict.fromkeys(uids(gone), "dismantle")
    assert held(player) == {item["uid"]: 1 for item in items if item not in gone}

    refused(player.patch(put("/xp", 1)), 409, "version_conflict")
    player.ver = answer["ver"]
    assert ok(player.patch(put("/grantAck/through", 2)))["pending"] == 0


def test_a_repeat_gets_the_same_patch_and_is_not_paid(player):
    club, other = holding(player, "oak-club", "oak-club")
    first = ok(dismantle(player, club, request_id="r"))
    assert ok(dismantle(player, club, request_id="r")) == first | {"replayed": True}
    refused(dismantle(player, other, request_id="r"), 422, "key_reused")
    assert player.wallet() == {"gold": 3}


def test_one_item_that_is_not_held_refuses_them_all(player):
    [club] = holding(player, "oak-club")
    [unsaved] = player.gift("oak-club")["items"]
    assert refused(dismantle(player, club, unsaved), 409, "item_unavailable")["uids"] == [unsaved["uid"]]
    assert refused(dismantle(player, club, base_ver=0), 409, "version_conflict")["current"]["ver"] == 1
    assert (player.data()["bag"], player.wallet(), tombs(player)) == ([club], {}, {})


def test_dismantles_that_race_a_sale_pay_once(player, other_api):
    [club] = holding(player, "oak-club")
    one, other = elsewhere(player, player.api), elsewhere(player, other_api)
    answers = together(
        partial(dismantle, one, club),
        partial(dismantle, other, club),
        partial(player.save, ack(1), consume=sell(club, reason="dismantle")),
    )
    assert (outcomes(answers), player.wallet()) == (["ok", *["version_conflict"] * 2], {"gold": 3})


def test_a_rollback_does_not_let_an_item_be_dismantled_again(player):
    [club] = holding(player, "oak-club")
    ok(dismantle(player, club))
    assert player.history()[0]["why"] == "dismantle"
    assert roll_back(player, 1)["bag"] == []
    ok(player.save({"bag": [club], **ack(1)}))
    refused(dismantle(player, club), 409, "item_unavailable")
    assert player.wallet() == {"gold": 3}


def test_the_weapon_of_a_dismantled_creature_is_offered_again(player):
    hero, weapon = player.gift("cellar-rat", "oak-club")["items"]
    ok(player.save({"party": [{**hero, "weapon": weapon}], **ack(1)}))
    ok(dismantle(player, hero))
    assert offered(player) == [([], []), ([], [weapon["uid"]])]


def test_a_game_with_no_inventory_cannot_dismantle(plain):
    refused(dismantle(plain.player(), {"uid": "a"}), 400, "bad_request")
