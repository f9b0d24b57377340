"""Which balances an amount moves."""

from collections.abc import Mapping
from typing import NamedTuple

from grantlane.base.errors import Refusal
from grantlane.config.model import MAX_INTEGER, Game

# The realm of an account-wide balance. No client can name it.
ACCOUNT_WIDE = ""

# By realm and currency.
Balances = Mapping[tuple[str, str], int]


class Movement(NamedTuple):
    realm: str
    currency: str
    amount: int
    balance: int


def is_account_wide(game: Game, currency: str) -> bool:
    return currency in game.currencies and game.currencies[currency].account_wide


def premium_among(game: Game, amounts: Mapping[str, int]) -> list[str]:
    """The premium currencies that these amounts would credit."""
    return [
        name
        for name, amount in amounts.items()
        if amount > 0 and name in game.currencies and game.currencies[name].premium
    ]


def totals(balances: Balances) -> dict[str, int]:
    """A game that changed a currency's `account_wide` has it in two places. Both count, so none is lost."""
    found: dict[str, int] = {}
    for (_, currency), balance in balances.items():
        found[currency] = min(found.get(currency, 0) + balance, MAX_INTEGER)
    return found


def movements(game: Game, realm: str, balances: Balances, amounts: Mapping[str, int]) -> list[Movement]:
    """A credit stops at MAX_INTEGER. A debit that is not covered raises `insufficient_funds`."""
    moved = []
    held = totals(balances)
    for currency, amount in sorted(amounts.items()):
        total = held.get(currency, 0)
        if total + amount < 0:
            detail = f"this takes {-amount} {currency}, and the balance is {total}"
            raise Refusal("insufficient_funds", detail, currency=currency, balance=total, needed=-amount)
        left = min(amount, MAX_INTEGER - total)
        for home in (ACCOUNT_WIDE, realm) if is_account_wide(game, currency) else (realm, ACCOUNT_WIDE):
            balance = balances.get((home, currency), 0)
            if step := max(left, -balance):
                moved.append(Movement(home, currency, step, balance + step))
                left -= step
    return moved
