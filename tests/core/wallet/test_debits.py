from concurrent.futures import ThreadPoolExecutor

from tests.core.inventory.games import ack, holding, sell
from tests.core.wallet.books import audit
from tests.support.client import key, ok, refused

MOST = 2**53 - 1


def test_a_negative_amount_takes_a_balance_down_to_zero(player):
    player.gift(currency={"gold": 7})
    assert player.gift(currency={"gold": -7})["currency"] == {"gold": -7}
    assert player.wallet() == {"gold": 0}


def test_a_purchase_that_fails_leaves_no_debit_item_or_ledger_row(player):
    first = player.gift(currency={"shards": 5, "gold": 7})
    before = audit(player)
    purchase = {"gid": key(), "items": [{"id": "oak-club"}], "currency": {"shards": -5, "gold": -8}}

    problem = refused(player.ops("grants", purchase), 409, "insufficient_funds")

    assert (problem["currency"], problem["balance"], problem["needed"]) == ("gold", 7, 8)
    assert (audit(player), player.pending(), player.inventory()["pending"]) == (before, [first], [])
    player.gift(currency={"gold": 1})
    assert not ok(player.ops("grants", purchase))["replayed"]


def test_debits_that_race_across_realms_and_servers_never_overdraw(under):
    first = under("server").player()
    second = under("mirror").player(first.device, "second")
    first.gift(currency={"gems": 10})

    def debit(player):
        return player.ops("grants", {"gid": key(), "currency": {"gems": -3}}).status_code

    with ThreadPoolExecutor(10) as threads:
        statuses = sorted(threads.map(debit, [first, second] * 5))

    assert statuses == [200] * 3 + [409] * 7
    assert first.wallet() == second.wallet() == {"gems": 1}
    assert len(audit(first)) == 4


def test_a_full_balance_refuses_an_ops_grant_but_never_a_save(under):
    player = under("server").player()
    [item] = holding(player, "oak-club")
    player.gift(currency={"gold": MOST - 2})

    refused(player.ops("grants", {"gid": key(), "currency": {"gold": 3}}), 400, "bad_request")
    ok(player.save(ack(2), consume=sell(item)))

    assert [grant["currency"] for grant in player.pending()] == [{"gold": 2}]
    assert player.wallet() == {"gold": MOST}
    assert "balance_full" in player.flags()
