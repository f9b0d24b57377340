import pytest

from tests.core.inventory.games import ack, holding, sell, tombs
from tests.support.client import key, ok, refused


def test_a_claim_kills_and_pays_the_first_payout_that_matches(anyone):
    items = holding(anyone, "hunters-bow", "oak-club")

    ok(anyone.save(ack(1), consume=sell(*items)))

    assert anyone.wallet() == {"gold": 30, "gems": 1}
    assert tombs(anyone) == {item["uid"]: "sell" for item in items}
    [grant] = anyone.pending()
    assert (grant["source"], grant["items"], grant["currency"]) == ("claim", [], anyone.wallet())


def test_it_pays_once_ever(anyone):
    [item] = holding(anyone, "oak-club")
    claim = {"consume": sell(item, item), "write_id": key(), "base_ver": 1}

    ok(anyone.save(ack(1), **claim))
    assert ok(anyone.save(ack(1), **claim))["replayed"]
    ok(anyone.save({"bag": [item], **ack(1)}))
    ok(anyone.patch([{"op": "remove", "path": "/bag/0"}], consume=sell(item)))

    assert anyone.wallet() == {"gold": 5}
    assert "claim_ignored" in anyone.flags()


@pytest.mark.parametrize("reason", ["melt", "unheard-of"])
def test_with_no_payout_it_only_kills(anyone, reason):
    [item] = holding(anyone, "oak-club")
    ok(anyone.save(ack(1), consume=sell(item, reason=reason)))
    assert (anyone.wallet(), anyone.pending(), tombs(anyone)) == ({}, [], {item["uid"]: reason})


def test_the_price_is_that_of_the_item_as_minted(tracked):
    [item] = tracked.gift("oak-club")["items"]
    ok(tracked.save({"bag": [item | {"grade": "rare"}], **ack(1)}))
    ok(tracked.save(ack(1), consume=sell(item)))
    assert tracked.wallet() == {"gold": 5}


def test_an_item_can_be_drained_and_sold_between_two_saves(tracked):
    [item] = tracked.gift("oak-club")["items"]
    ok(tracked.save(ack(1), consume=sell(item)))
    assert (tracked.wallet(), tracked.flags()) == ({"gold": 5}, {})


@pytest.mark.parametrize("uid", ["unknown", 7, "", None, True, {"a": 1}, "\0", "x" * 201])
def test_any_other_claim_is_ignored_and_flagged(under, uid):
    player = under("server").player()
    [item] = holding(player, "oak-club")

    ok(player.save(ack(1), consume=sell({"uid": uid}, item)))

    assert (player.wallet(), tombs(player)) == ({"gold": 5}, {item["uid"]: "sell"})
    assert list(player.flags()) == ["claim_ignored"]


@pytest.mark.parametrize(
    ("saved", "claimed"),
    [(b"7", b'"7"'), (b'"7"', b"7.0"), ('"é/"'.encode(), rb'"\u00e9\/"')]
    + [(same, same) for same in (b"0.00001", b"1e-7", b"1.50", b"10000000000000000.0", rb'"a\\u\u0001"')],
)
def test_a_claim_reads_its_uid_as_the_save_does(under, saved, claimed):
    player = under("mirror").player()
    for method, field, value in (("POST", "data", b"{}"), ("PATCH", "patch", b"[]")):
        player = player.api.player()
        ok(player.save(b'{"bag":[{"uid":%b}]}' % saved))
        body = player.body(field, value, consume=sell({"uid": "UID"})).replace(b'"UID"', claimed)
        ok(player.request(method, "/api/save", body))
        assert list(tombs(player).values()) == ["sell"]


def test_the_claims_of_a_refused_save_are_not_honoured(anyone):
    [item] = holding(anyone, "oak-club")
    refused(anyone.save(ack(1), consume=sell(item), base_ver=0), 409, "version_conflict")
    assert (anyone.wallet(), tombs(anyone)) == ({}, {})


def test_claims_are_part_of_a_writes_content(anyone):
    first, second = holding(anyone, "oak-club", "oak-club")
    write = {"write_id": key(), "base_ver": 1}
    ok(anyone.patch([], consume=sell(first), **write))
    refused(anyone.patch([], consume=sell(second), **write), 422, "key_reused")
