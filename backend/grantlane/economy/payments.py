"""Premium currency: credited once for each payment id, and taken back once if the payment is refunded."""

from uuid import UUID

import msgspec
from msgspec import Struct

from grantlane import facade
from grantlane.call import Call
from grantlane.economy import queries
from grantlane.economy.shop import Price
from grantlane.errors import Refusal
from grantlane.facade.keys import digest_of
from grantlane.grants import lane
from grantlane.grants.model import Granted, Reward
from grantlane.wallet import ledger
from grantlane.wallet.rules import premium_among
from grantlane.web.door import door
from grantlane.web.fields import Key

_amounts = msgspec.json.Decoder(dict[str, int]).decode


class Refund(Struct, forbid_unknown_fields=True):
    payment_id: Key


class Payment(Refund):
    currency: Price


class Refunded(Struct):
    """`shortfall` was already spent. It is not owed: the balance stops at 0, and a flag tells the studio."""

    account_id: UUID
    taken: dict[str, int]
    shortfall: dict[str, int]
    replayed: bool


@door("POST", "/api/ops/payments", "ops", refusals=("key_reused",))
async def pay(call: Call, body: Payment) -> Granted:
    """Credit premium currency, once for each `payment_id` across all accounts, for ever.

    Call it from your own server, once the store has confirmed the payment.
    """
    gid, digest = f"payment:{body.payment_id}", digest_of(body.currency)
    async with facade.locked(call) as tx:
        amounts = msgspec.json.encode(body.currency).decode()
        if not await tx.db.run(queries.ADD_PAYMENT, body.payment_id, tx.account, tx.realm, amounts, tx.now):
            # The realm is only where the grant shows, so a repeat that names another is still a repeat.
            row = await tx.db.one(queries.PAYMENT, body.payment_id)
            assert row is not None
            tx.realm = row["realm"]
            first = (
                await lane.replay(tx, ledger.PAYMENT, gid, digest)
                if row["account_id"] == tx.account
                else None
            )
            if first is None:
                raise Refusal(
                    "key_reused", f"the payment {body.payment_id!r} was credited to another account"
                )
            return Granted(first, replayed=True)
        if others := body.currency.keys() - premium_among(tx.game, body.currency):
            raise Refusal("bad_request", f"{min(others)} is not a premium currency of this game")
        await facade.ensure_realm(tx)
        grant = await lane.mint(tx, ledger.PAYMENT, gid, Reward(currency=body.currency), digest)
        if grant.currency != body.currency:
            raise Refusal("bad_request", "that would take a balance past 2^53 - 1")
        return Granted(grant)


@door("POST", "/api/ops/refunds", "ops_all", refusals=("not_found",))
async def refund(call: Call, body: Refund) -> Refunded:
    """Take a payment's currency back, once, as far as it has not been spent. What it bought stays."""
    found = await call.db.one(queries.PAYMENT, body.payment_id)
    if found is None:
        raise Refusal("not_found", f"no payment {body.payment_id!r} has been credited")
    call.account, call.realm, paid = found["account_id"], found["realm"], _amounts(found["currency"])
    if not await call.db.value(queries.ACCOUNT_EXISTS, call.account):
        raise Refusal("not_found", f"the account of the payment {body.payment_id!r} has been deleted")
    async with facade.locked(call) as tx:
        row = await tx.db.one(queries.PAYMENT, body.payment_id)
        if row and row["taken"] is not None:
            taken = _amounts(row["taken"])
            return Refunded(tx.account, taken, ledger.shortfall(paid, taken), replayed=True)
        taken = await ledger.take_back(tx, paid, "refund", f"payment:{body.payment_id}")
        await tx.db.run(queries.REFUND, body.payment_id, tx.now, msgspec.json.encode(taken).decode())
        if short := ledger.shortfall(paid, taken):
            tx.flag("refund_shortfall", f"{body.payment_id}: already spent {short}")
        return Refunded(tx.account, taken, short, replayed=False)


DOORS = [pay, refund]
