from msgspec import Struct

from grantlane.call import Call
from grantlane.wallet import ledger, rules
from grantlane.web.door import door


class Wallet(Struct):
    """A currency that the account has never held is left out."""

    balances: dict[str, int]


@door("GET", "/api/wallet")
async def wallet(call: Call) -> Wallet:
    """The realm's balances, with the account-wide ones."""
    return Wallet(rules.totals(await ledger.balances(call)))


DOORS = [wallet]
