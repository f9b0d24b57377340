"""What an open tells a client that says what it has seen."""

import pytest

from tests.support.client import key, ok, refused
from tests.support.snapshots import snapshot


def saved(player, data):
    """Save, and give what the client has then seen."""
    answer = ok(player.save(data))
    return {"epoch": player.epoch, "ver": answer["ver"], "saved_at": answer["saved_at"]}


def receipt(grant):
    return {"seq": grant["seq"], "gid": grant["gid"]}


def test_a_version_that_others_built_on_is_not_lost(plain):
    player = plain.player()
    seen = saved(player, {"xp": 1}) | {"grants": [receipt(player.gift(extra={"xp": 1}))]}
    for xp in (2, 3):
        assert not {"rewound", "overruled"} & player.open(seen=seen).keys()
        ok(player.save({"xp": xp}))
    assert player.flags() == {}


def test_a_lost_version_is_noticed_even_once_its_number_is_taken_again(plain):
    player = plain.player()
    kept = saved(player, {"xp": 10})
    put_back = snapshot(plain, player.account)
    in_a_known_epoch = saved(player, {"xp": 500})
    player.open()
    in_a_lost_epoch = saved(player, {"xp": 600})
    put_back()
    for xp in (11, 12, 13, 14):
        for lost in (in_a_known_epoch, in_a_lost_epoch):
            assert player.open(seen=lost)["rewound"] == {"save": True, "ack_through": 0}
        assert "rewound" not in player.open(seen=kept)
        ok(player.save({"xp": xp}))


@pytest.mark.parametrize(("door", "body"), [("rollback", {"ver": 1}), ("reset", {})])
def test_a_lost_version_is_noticed_when_support_has_taken_its_number(plain, door, body):
    player = plain.player()
    kept = saved(player, {"xp": 10})
    put_back = snapshot(plain, player.account)
    lost = saved(player, {"xp": 500})
    put_back()
    assert ok(player.ops(door, {"request_id": key(), **body}))["ver"] == lost["ver"]
    for _ in range(2):
        assert "rewound" not in player.open(seen=kept)
        assert player.open(seen=lost)["rewound"]["save"]


def test_the_first_such_client_raises_the_alarm(serve, own_database_url):
    api = serve("", url=own_database_url)
    player = api.player()
    put_back = snapshot(api, player.account)
    seen = saved(player, {"xp": 500})
    assert "\ngrantlane_rewound_accounts 0.0" in api.ops("metrics").text
    put_back()
    player.open(seen=seen)
    assert player.flags() == {"server_rewound": 1}
    assert "\ngrantlane_rewound_accounts 1.0" in api.ops("metrics").text
    api.clock.advance(hours=25)
    assert "\ngrantlane_rewound_accounts 0.0" in api.ops("metrics").text


def test_the_ack_is_cut_back_to_the_grants_that_both_histories_have(plain):
    player = plain.player()
    shared = player.gift(extra={"xp": 1})
    put_back = snapshot(plain, player.account)
    lost = player.gift(extra={"xp": 2})
    seen = saved(player, {"grantAck": {"through": lost["seq"]}})
    put_back()
    assert player.gift(extra={"xp": 3})["seq"] == lost["seq"]
    assert player.open(seen=seen)["rewound"] == {"save": True, "ack_through": shared["seq"]}
    assert player.gift(extra={"xp": 4})["seq"] > 10**12


def test_a_save_cannot_ack_a_grant_in_place_of_a_lost_one(plain):
    player = plain.player()
    seen = saved(player, {"xp": 0})
    put_back = snapshot(plain, player.account)
    lost = player.gift(extra={"xp": 2})
    put_back()
    other = player.gift(extra={"xp": 3})
    acking = {"grantAck": {"through": lost["seq"]}}
    refused(player.save(acking, applied=[receipt(lost)]), 422, "bad_ack")
    assert player.pending() == [other]
    assert player.open(seen=seen | {"grants": [receipt(lost)]})["rewound"] == {
        "save": False,
        "ack_through": 0,
    }
    ok(player.save(acking, applied=[receipt(other)]))


def test_a_device_from_before_the_record_is_believed(plain):
    player = plain.player()
    seen = saved(player, {"xp": 1})
    plain.sql("UPDATE save_epochs SET number = -1 WHERE account_id = $1", player.account)
    plain.sql("INSERT INTO save_epochs VALUES ($1, 'main', 199, 'later', 1)", player.account)
    player.open()
    ok(player.save({"xp": 2}))
    assert plain.sql("SELECT min(number) FROM save_epochs WHERE account_id = $1", player.account) == [(199,)]
    assert "rewound" not in player.open(seen=seen)


def test_a_rollback_overrules_the_versions_before_it_whoever_opens_first(plain):
    player = plain.player()
    ok(player.save({"xp": 1}))
    before = saved(player, {"xp": 2})
    ok(player.ops("rollback", {"request_id": key(), "ver": 1}))
    player.open()
    after = saved(player, {"xp": 3})
    assert player.open(seen=before)["overruled"] is True
    assert "overruled" not in player.open(seen=after)
    assert "overruled" not in player.open(seen={"ver": 0})
