from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.core.inventory.games import reset, uids
from tests.support.client import key, ok, refused

GIFT = {"gid": "sorry", "items": [{"id": "oak-club"}], "currency": {"gold": 7}, "extra": {"a": 1, "b": 2}}


def test_a_grant_is_minted_whole_for_a_realm_that_was_never_opened(tower):
    player = tower.player(opened=False)

    answer = ok(player.ops("grants", GIFT))

    grant = answer["grant"]
    [item] = grant["items"]
    assert grant == GIFT | {"seq": 1, "source": "ops", "items": [item], "removes": []}
    row = {"id": "oak-club", "name": "Oak Club", "lane": "weapon", "tier": 1, "grade": "common"}
    assert item == row | {
        "uid": item["uid"],
        "origin": item["origin"],
        "attrs": {"power": 5, "element": "plain"},
    }
    assert (item["origin"]["source"], item["origin"]["gid"]) == ("ops", "sorry")
    assert (answer["replayed"], player.pending(), player.wallet()) == (False, [grant], {"gold": 7})


def test_descriptors_are_resolved_at_mint_and_each_item_has_its_own_uid(player):
    wanted = [{"lane": "weapon", "tier": 1, "grade": "common"}] * 60
    items = ok(player.ops("grants", {"gid": key(), "items": wanted}))["grant"]["items"]

    assert {item["id"] for item in items} == {"rusty-sword", "oak-club"}
    assert len(set(uids(items))) == 60
    assert player.pending()[0]["items"] == items


def test_a_gid_gets_its_first_answer_for_ever(serve):
    player = serve().player()
    first = ok(player.ops("grants", GIFT))
    assert ok(player.ops("grants", GIFT | {"extra": {"b": 2, "a": 1}})) == first | {"replayed": True}
    assert player.wallet() == {"gold": 7}

    reset(player)
    player.api.clock.advance(days=400)

    assert ok(player.ops("grants", GIFT)) == first | {"replayed": True}
    player = player.api.player(player.device)
    assert (player.pending(), player.wallet()) == ([], {"gold": 0})


def test_repeats_in_flight_mint_once(player):
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda _: ok(player.ops("grants", GIFT)), range(6)))

    assert sorted(answer["replayed"] for answer in answers) == [False] + [True] * 5
    assert all([answer["grant"]] == player.pending() for answer in answers)
    assert player.wallet() == {"gold": 7}


@pytest.mark.parametrize("other", [{"items": []}, {"currency": {"gold": 8}}, {"extra": {"a": 1}}])
def test_a_gid_with_other_content_is_refused(player, other):
    ok(player.ops("grants", GIFT))
    refused(player.ops("grants", GIFT | other), 422, "key_reused")


def test_a_gid_cannot_take_a_battles_place(player):
    player.gift(gid="drop:e1")
    outcome = ok(player.battle(event_id="e1"))
    assert not outcome["replayed"] and len(outcome["grant"]["items"]) == 1


@pytest.mark.parametrize(
    "bad",
    [
        *({"gid": gid} for gid in ("", None, 3, "\0", "x" * 201)),
        *(
            {"items": [item]}
            for item in ({"id": "no"}, {"tier": 9}, {"tier": "1"}, {"name": "Oak"}, "oak-club")
        ),
        {"items": [{"id": "oak-club"}] * 1001},
        *({"currency": {"gold": amount}} for amount in (1.5, "1", True, None, 2**53, -(2**64))),
        *({"currency": {name: 1}} for name in ("", "a b", "gold\n", "\0")),
        *({"extra": extra} for extra in ([], 3, {"a": "x" * 70_000})),
        {"curency": {"gold": 1}},
    ],
)
def test_a_bad_body_is_refused_and_spends_no_gid(player, bad):
    refused(player.ops("grants", GIFT | bad), 400, "bad_request")

    answer = ok(player.ops("grants", GIFT))
    assert (answer["replayed"], answer["grant"]["seq"], player.wallet()) == (False, 1, {"gold": 7})


def test_a_players_token_cannot_mint(player):
    refused(player.request("POST", "/api/ops/grants", GIFT, account=player.account), 401, "unauthorized")
    assert player.pending() == []
