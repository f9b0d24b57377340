"""Every change to a balance is one row of the ledger, written with it."""

from collections.abc import Mapping

from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.facade import Locked
from grantlane.wallet import queries, rules

# The one source that may credit a premium currency.
PAYMENT = "payment"


async def balances(call: Call) -> rules.Balances:
    rows = await call.db.fetch(queries.BALANCES, call.account, call.realm)
    return {(row["realm"], row["currency"]): row["balance"] for row in rows}


async def move(tx: Locked, amounts: Mapping[str, int], source: str, gid: str) -> dict[str, int]:
    """Credit and debit, all or none. Returns what moved, which is less if a balance is at its ceiling."""
    if not amounts:
        return {}
    if source != PAYMENT and (premium := rules.premium_among(tx.game, amounts)):
        raise Refusal("bad_request", f"{premium[0]} is a premium currency: only /api/ops/payments credits it")
    movements = rules.movements(tx.game, tx.realm, await balances(tx), amounts)
    await _record(tx, movements, source, gid)
    moved: dict[str, int] = {}
    for each in movements:
        moved[each.currency] = moved.get(each.currency, 0) + each.amount
    if short := [currency for currency, amount in amounts.items() if moved.get(currency, 0) != amount]:
        tx.flag("balance_full", f"{gid} was not credited in full: {', '.join(short)}")
    return moved


async def charge(tx: Locked, price: Mapping[str, int], source: str, gid: str) -> None:
    await move(tx, {currency: -amount for currency, amount in price.items() if amount}, source, gid)


async def take_back(tx: Locked, amounts: Mapping[str, int], source: str, gid: str) -> dict[str, int]:
    """Undo credits by new entries, as far as they have not been spent. Returns what was taken."""
    held = rules.totals(await balances(tx))
    taken = {
        currency: min(amount, held.get(currency, 0)) for currency, amount in amounts.items() if amount > 0
    }
    await charge(tx, taken, source, gid)
    return taken


def shortfall(owed: Mapping[str, int], taken: Mapping[str, int]) -> dict[str, int]:
    return {
        currency: amount - taken[currency] for currency, amount in owed.items() if amount > taken[currency]
    }


async def empty_realm(tx: Locked, source: str, gid: str) -> None:
    movements = [
        rules.Movement(realm, currency, -balance, 0)
        for (realm, currency), balance in (await balances(tx)).items()
        if balance and realm == tx.realm and not rules.is_account_wide(tx.game, currency)
    ]
    await _record(tx, movements, source, gid)


async def _record(tx: Locked, movements: list[rules.Movement], source: str, gid: str) -> None:
    if not movements:
        return
    first = (await tx.db.value(queries.LAST_ENTRY, tx.account) or 0) + 1
    entries = [(tx.account, entry, *each, source, gid, tx.now) for entry, each in enumerate(movements, first)]
    await tx.db.run_each(queries.APPEND, entries)
    await tx.db.run_each(
        queries.SET_BALANCE, [(tx.account, each.realm, each.currency, each.balance) for each in movements]
    )
