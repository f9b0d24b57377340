from itertools import accumulate


def ledger(player):
    sql = "SELECT realm, currency, amount, balance FROM ledger WHERE account_id = $1 ORDER BY entry"
    return player.api.sql(sql, player.account)


def audit(player):
    """Each row's balance is the sum so far, and the last ones are what the wallet shows. Returns the rows."""
    rows, totals = ledger(player), {}
    for realm, currency in {row[:2] for row in rows}:
        amounts, balances = zip(*(row[2:] for row in rows if row[:2] == (realm, currency)), strict=True)
        assert tuple(accumulate(amounts)) == balances and min(balances) >= 0
        if realm in (player.realm, ""):
            totals[currency] = totals.get(currency, 0) + balances[-1]
    assert player.wallet() == totals
    return rows
