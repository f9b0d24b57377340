from functools import partial

import pytest

from tests.support.client import key, ok, refused, together


def test_racing_first_logins_get_one_account(tower):
    players = together(*[partial(tower.player, key(), opened=False)] * 6)
    assert len({each.account for each in players}) == 1
    assert tower.player().account != players[0].account


@pytest.mark.parametrize("device", ["", "x" * 257, "a\0b", 7, None])
def test_a_bad_device_id_is_refused(tower, device):
    refused(tower.http.post("/api/auth/device", json={"device_id": device}), 400, "bad_request")


def test_me_lists_the_realms_and_limits(tower, player):
    saved = ok(player.save({"a": 1}))
    tower.player(player.device, "второй слот")
    me = player.get("/api/me")
    assert (me["account_id"], me["limits"]) == (player.account, {"save_bytes": 16_000_000, "realms": 8})
    assert {each.pop("realm"): each for each in me["realms"]} == {
        "main": {"ver": 1, "generation": 1, "saved_at": saved["saved_at"], "bytes": 7},
        "второй слот": {"ver": 0, "generation": 1, "saved_at": None, "bytes": 0},
    }


def test_a_token_holds_only_under_the_secret_that_signed_it(plain, serve, player):
    player.api = plain
    player.get("/api/me")
    player.api = serve("", secret="another secret")
    refused(player.request("GET", "/api/me"), 401, "unauthorized")
