from tests.core.wallet.books import audit


def test_only_a_declared_currency_is_shared_and_only_within_the_account(under):
    player = under(None).player()
    player.gift(currency={"gold": 7, "gems": 2})

    assert player.api.player(player.device, "second").wallet() == {"gems": 2}
    assert player.api.player().wallet() == {}


def test_changing_the_declaration_loses_nothing(under, plain):
    before = plain.player()
    before.gift(currency={"gems": 5})
    after = under(None).player(before.device)
    after.gift(currency={"gems": 3})
    assert before.wallet() == after.wallet() == {"gems": 8}

    after.gift(currency={"gems": -7})

    assert after.wallet() == {"gems": 1}
    assert [row[2] for row in audit(after)] == [5, 3, -3, -4]
