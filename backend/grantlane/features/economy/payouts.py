"""What destroying items would pay, from the code that pays."""

from typing import Annotated

from msgspec import Meta, Struct

from grantlane.core import facade
from grantlane.core.grants.claims import payout
from grantlane.core.inventory.table import Entries
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Key, Name


class Asking(Struct):
    uids: Annotated[list[Key | int], Meta(max_length=1000)]
    reason: Name


class Payouts(Struct):
    """By uid. One that is dead or unknown is left out."""

    payouts: dict[str, dict[str, int]]


@door("POST", "/api/payouts", refusals=("rule_failed",), reads=True)
async def quote_payouts(call: Call, body: Asking) -> Payouts:
    """What a claim or a dismantle with this `reason` would pay for each item. It changes nothing."""
    async with facade.locked(call) as tx:
        entries = Entries(tx)
        await entries.load(map(str, body.uids))
        live = {uid: entry for uid, entry in entries.items() if not entry.dead}
        return Payouts({uid: dict(payout(tx, entry, body.reason)) for uid, entry in live.items()})


DOORS = [quote_payouts]
