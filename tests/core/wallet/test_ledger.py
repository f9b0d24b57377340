from tests.core.inventory.games import ack, holding, reset, roll_back, sell
from tests.core.wallet.books import audit
from tests.support.client import ok


def test_after_every_kind_of_change_the_ledger_only_grows_and_sums_to_the_balance(player):
    [item] = holding(player, "oak-club")
    rows = audit(player)
    for change, gold in (
        (lambda: ok(player.battle()), 10),
        (lambda: player.gift(currency={"gold": 7}), 17),
        (lambda: player.gift(currency={"gold": -4}), 13),
        (lambda: ok(player.save(ack(1), consume=sell(item))), 18),
        (lambda: roll_back(player, 1), 18),
        (lambda: reset(player), 0),
    ):
        change()
        before, rows = rows, audit(player)
        assert rows[: len(before)] == before
        assert player.wallet() == {"gold": gold}
