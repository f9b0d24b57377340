from datetime import datetime, timedelta
from functools import partial

import pytest

from tests.core.inventory.games import reset, roll_back
from tests.features.economy.play import claim, elsewhere, outcomes
from tests.support.client import ok, refused, together


def listed(player, name):
    return player.get("/api/rewards")["rewards"][name]


def test_racing_claims_pay_once_and_a_rollback_does_not_reopen_it(player, other_api):
    ok(player.save({}))
    answers = together(*(partial(claim, tab, "once") for tab in [player, elsewhere(player, other_api)] * 5))
    assert outcomes(answers) == ["already_claimed"] * 9 + ["ok"]
    roll_back(player, 1)
    refused(claim(player, "once"), 409, "already_claimed")
    assert (player.wallet(), len(player.pending())) == ({"gold": 20}, 1)
    assert listed(player, "once") == {
        "ready": False,
        "ready_at": None,
        "locked": False,
        "claimed": 1,
        "seconds": 0,
    }


def test_neither_a_new_realm_nor_a_reset_pays_an_account_wide_currency_again(player, api):
    ok(claim(player, "medal"))
    ok(claim(player, "once"))
    reset(player)
    for each in (player, api.player(player.device, "second")):
        refused(claim(each, "medal"), 409, "already_claimed")
        ok(claim(each, "once"))
        assert each.wallet() == {"gems": 1, "gold": 20}


def test_a_reward_that_becomes_per_account_is_not_paid_again(player, serve):
    ok(claim(player, "once"))
    later = serve('[rewards.once]\nper = "account"\ncurrency = { gold = 20 }')
    for realm in ("main", "second"):
        refused(claim(later.player(player.device, realm), "once"), 409, "already_claimed")


@pytest.mark.parametrize(
    ("name", "claimed", "turn"),
    [
        ("day", "2030-01-07T00:00:00Z", "2030-01-08T00:00:00Z"),
        ("day", "2030-12-31T23:59:59Z", "2031-01-01T00:00:00Z"),
        ("week", "2030-01-07T00:00:00Z", "2030-01-14T00:00:00Z"),
        ("week", "2030-01-13T23:59:59Z", "2030-01-14T00:00:00Z"),
        ("month", "2030-01-31T12:00:00Z", "2030-02-01T00:00:00Z"),
        ("month", "2032-02-01T00:00:00Z", "2032-03-01T00:00:00Z"),
        ("month", "2030-12-15T00:00:00Z", "2031-01-01T00:00:00Z"),
        ("chest", "2030-01-07T23:30:00Z", "2030-01-08T00:30:00Z"),
    ],
)
def test_it_is_ready_again_at_the_turn_and_not_a_moment_before(player, api, other_api, name, claimed, turn):
    api.clock.now = datetime.fromisoformat(claimed)
    ok(claim(player, name))

    api.clock.now = other_api.clock.now = datetime.fromisoformat(turn) - timedelta(microseconds=1)
    assert (
        refused(claim(player, name), 409, "not_ready")["ready_at"] == listed(player, name)["ready_at"] == turn
    )
    api.clock.advance(microseconds=1)
    assert listed(player, name)["ready"]
    ok(claim(player, name))

    refused(claim(elsewhere(player, other_api), name), 409, "not_ready")
    refused(claim(player, name), 409, "not_ready")
    assert player.wallet() == {"gold": 2}


def test_a_gate_reads_the_stored_save(player):
    refused(claim(player, "quest"), 409, "locked")
    ok(player.save({"maxFloor": 2}))
    refused(claim(player, "quest"), 409, "locked")
    assert (listed(player, "quest")["ready"], listed(player, "quest")["locked"]) == (False, True)
    ok(player.save({"maxFloor": "3"}))
    ok(claim(player, "quest"))


@pytest.mark.parametrize("name", ["nothing", "a%00b"])
def test_an_unknown_name(player, name):
    refused(claim(player, name), 404, "not_found")


def test_a_realm_that_was_never_opened_can_be_listed(api):
    assert listed(api.player(opened=False), "once")["ready"]
