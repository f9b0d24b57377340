"""A debit comes back once, by a revoke or by its ledger entry, in a premium currency too."""

from functools import partial

import pytest

from tests.core.inventory.games import reset
from tests.core.wallet.books import audit
from tests.features.economy.play import buy, granted, post
from tests.support.client import key, ok, refused, together


@pytest.fixture
def payer(player):
    player.payment = key()
    ok(player.ops("payments", {"payment_id": player.payment, "currency": {"crowns": 50}}))
    return player


def revoke(player, grant):
    return ok(player.ops("revoke", {"request_id": key(), "seq": grant["seq"]}))


def last_entry(player):
    return player.get("/api/wallet/ledger")["entries"][0]["entry"]


def give_back(player, entry):
    return player.ops("ledger/return", {"entry": entry})


def test_revoking_a_debit_or_a_spend_returns_it_once(payer):
    debit = payer.gift(currency={"crowns": -20, "gold": 7})
    spend = granted(post(payer, "spend", currency={"crowns": 5}))
    entry = last_entry(payer)

    first = revoke(payer, debit)
    assert (first["taken"], first["returned"]) == ({"gold": 7}, {"crowns": 20})
    assert revoke(payer, spend)["returned"] == {"crowns": 5}
    assert "returned" not in revoke(payer, debit) and ok(give_back(payer, entry))["replayed"]
    audit(payer)
    assert payer.wallet() == {"crowns": 50, "gold": 0}


def test_a_debit_that_was_returned_is_not_returned_again_by_its_revoke(payer):
    debit = payer.gift(currency={"crowns": -20})
    ok(give_back(payer, last_entry(payer)))
    assert "returned" not in revoke(payer, debit) and payer.wallet() == {"crowns": 50}


def test_two_realms_debits_under_one_gid_come_back_one_by_one(payer, api):
    both = payer, api.player(payer.device, "second")
    debits = [each.gift(gid="fine", currency={"crowns": -20}) for each in both]
    for each, debit, balance in zip(both, debits, (30, 50), strict=True):
        revoke(each, debit)
        assert each.wallet() == {"crowns": balance}


def test_a_revoke_returns_nothing_that_a_reset_would_have_taken(payer):
    payer.gift(currency={"gold": 9})
    debit = payer.gift(currency={"gold": -4, "crowns": -20})
    reset(payer)
    assert revoke(payer, debit)["returned"] == {"crowns": 20}


def test_a_shop_price_comes_back_once_by_its_entry(payer):
    ok(buy(payer, "gilded"))
    answers = [ok(each) for each in together(*[partial(give_back, payer, last_entry(payer))] * 4)]
    assert sorted(each.pop("replayed") for each in answers) == [False, True, True, True]
    assert answers == [{"returned": {"crowns": 30}}] * 4 and payer.wallet() == {"crowns": 50}


def test_no_credit_refund_or_stranger_is_returned(payer, api):
    refused(give_back(payer, last_entry(payer)), 400, "bad_request")
    ok(api.ops("refunds", {"payment_id": payer.payment}))
    refused(give_back(payer, last_entry(payer)), 400, "bad_request")
    refused(give_back(api.player(), last_entry(payer)), 404, "not_found")
    assert payer.wallet() == {"crowns": 0}
