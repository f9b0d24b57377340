"""Every change to a balance is one row of the ledger, written with it."""

from collections.abc import Mapping

from grantlane.base.db.query import Bound
from grantlane.base.errors import Refusal
from grantlane.core.facade import Locked
from grantlane.core.wallet import queries, rules
from grantlane.platform.call import Call

# The one source that may make premium currency.
PAYMENT = "payment"
REFUND = "refund"


async def balances(call: Call) -> rules.Balances:
    row = await call.db.read(queries.BALANCES.bind(call.account, call.realm))
    if not row or not row["balances"]:
        return {}
    return dict(zip(zip(row["realms"], row["currencies"], strict=True), row["balances"], strict=True))


def move_reads(tx: Locked) -> list[Bound]:
    return [queries.BALANCES.bind(tx.account, tx.realm), queries.LAST_ENTRY.bind(tx.account)]


async def move(tx: Locked, amounts: Mapping[str, int], source: str, gid: str) -> dict[str, int]:
    """Credit and debit, all or none. Returns what moved, which is less if a balance is at its ceiling."""
    if source != PAYMENT and (premium := rules.premium_among(tx.game, amounts)):
        detail = f"{premium[0]} is a premium currency: only /api/ops/payments credits it"
        raise Refusal("bad_request", detail, rule="premium", currency=premium[0])
    return await _move(tx, amounts, source, gid)


async def _move(tx: Locked, amounts: Mapping[str, int], source: str, gid: str) -> dict[str, int]:
    if not amounts:
        return {}
    await tx.db.read_ahead(*move_reads(tx))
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


async def give_back(tx: Locked, amounts: Mapping[str, int], source: str, gid: str) -> dict[str, int]:
    """Undo debits by new entries, premium ones too. The caller sees to it that each is undone only once."""
    return await _move(
        tx, {currency: amount for currency, amount in amounts.items() if amount > 0}, source, gid
    )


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
    last = await tx.db.read(queries.LAST_ENTRY.bind(tx.account))
    writes = []
    for entry, each in enumerate(movements, last["entry"] + 1 if last else 1):
        held = {
            "account_id": tx.account,
            "realm": each.realm,
            "currency": each.currency,
            "balance": each.balance,
        }
        writes += [
            queries.APPEND.bind(**held, entry=entry, amount=each.amount, source=source, gid=gid, at=tx.now),
            queries.SET_BALANCE.bind(**held),
        ]
    tx.db.queue(*writes)
