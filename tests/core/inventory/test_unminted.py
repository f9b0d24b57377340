"""A uid that the server never minted."""

from tests.core.inventory.games import held, offered, sell, tombs
from tests.support.client import ok

OWN = {"uid": "own", "id": "spire-drake", "grade": "rare"}


def test_server_flags_it_keeps_its_state_and_removes_it(under):
    player = under("server").player()

    ok(player.save({"bag": [OWN]}))

    assert player.data() == {"bag": [OWN]}
    [tomb] = player.inventory()["tombs"]
    assert (tomb["reason"], tomb["state"], tomb["minted"], tomb["dead"]) == ("forged", OWN, False, True)
    assert (held(player), offered(player)) == ({}, [(["own"], [])])
    assert list(player.flags()) == ["item_forged"]


def test_mirror_adopts_it(under):
    player = under("mirror").player()

    ok(player.save({"bag": [OWN]}))

    [row] = player.inventory()["rows"]
    assert (row["uid"], row["minted"], row["origin"]["source"]) == ("own", False, "adopted")
    assert (player.pending(), player.flags()) == ([], {})


def test_mirror_tombs_an_adopted_one_that_goes_missing(under):
    player = under("mirror").player()
    ok(player.save({"bag": [OWN]}))

    ok(player.save({}))

    assert (tombs(player), player.pending()) == ({"own": "missing"}, [])


def test_it_never_pays_out(tracked, authority):
    ok(tracked.save({"bag": [OWN]}))

    ok(tracked.save({}, consume=sell(OWN)))

    assert tracked.wallet() == {}
    assert tombs(tracked) == {"own": "sell" if authority == "mirror" else "forged"}


def test_a_uid_of_another_account_or_realm_was_not_minted_here(under):
    owner = under("server").player()
    [item] = owner.gift("oak-club")["items"]

    for other in (owner.api.player(), owner.api.player(owner.device, "second")):
        ok(other.save({"bag": [item]}, consume=sell(item)))
        assert (tombs(other), other.wallet()) == ({item["uid"]: "forged"}, {})

    assert offered(owner) == [([], [item["uid"]])]


def test_an_escape_in_the_key_does_not_hide_it(under):
    player = under("server").player()

    ok(player.save(rb'{"bag":[{"\u0075id":"own"}]}'))

    assert tombs(player) == {"own": "forged"}


def test_a_flood_of_them_is_all_removed_and_writes_a_bounded_number_of_rows(under):
    player = under("server").player()
    uids = [f"own-{n}" for n in range(5000)]

    response = player.save({"bag": [{"uid": uid} for uid in uids]})

    assert 1000 < int(response.headers["grantlane-cost"].split(",")[0].removeprefix("rows=")) < 1100
    [(removes, _)] = offered(player)
    assert (sorted(removes), held(player)) == (sorted(uids), {})

    ok(player.save({"bag": [], "grantAck": {"through": 1}}))
    ok(player.save({"bag": [{"uid": uids[-1]}], "grantAck": {"through": 1}}))
    assert offered(player) == [([uids[-1]], [])]
