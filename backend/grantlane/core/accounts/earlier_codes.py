"""Recovery codes that a token alone has replaced, unlinked or put a password beside.

The token may have been a thief's, so for a time such a code can still reclaim the account. `place` orders an
account's codes without a clock. The owner's came before the thief's, so a code ends only those after it.
"""

from datetime import timedelta
from uuid import UUID

from grantlane.base.db.query import Query
from grantlane.core.accounts import logins, passwords
from grantlane.core.facade import Locked
from grantlane.platform.call import Call

_KEPT = timedelta(days=30)
# Past this many the newest is not kept, so that a thief cannot push the owner's out.
_MOST = 20

_LIVE = Query("SELECT subject FROM logins WHERE account_id = $1 AND kind = 'recovery'")
_LIST = Query("SELECT digest, place FROM earlier_codes WHERE account_id = $1 AND until > $2")
_FIND = Query("SELECT account_id FROM earlier_codes WHERE digest = $1 AND until > $2")
_KEEP = Query(
    """
    INSERT INTO earlier_codes (digest, account_id, place, until) VALUES ($1, $2, $3, $4)
    ON CONFLICT (digest) DO UPDATE SET place = excluded.place, until = excluded.until
    """,
    writes="earlier_codes",
)
_END = Query("DELETE FROM earlier_codes WHERE digest = $1", writes="earlier_codes")
_END_FROM = Query("DELETE FROM earlier_codes WHERE account_id = $1 AND place >= $2", writes="earlier_codes")
_PRUNE = Query("DELETE FROM earlier_codes WHERE until < $1", writes="earlier_codes")
_SHORTEN = Query("UPDATE earlier_codes SET until = $1 WHERE until > $1", writes="earlier_codes")


async def keep_if_unproven(tx: Locked) -> None:
    """Before the account's code is weakened. With a password on the account, that has taken proof."""
    live = await tx.db.value(_LIVE, tx.account)
    if live is None or await passwords.stored(tx, tx.account):
        return
    places = await _places(tx)
    if live in places or len(places) < _MOST:
        place = places.get(live, max(places.values(), default=0) + 1)
        await tx.db.run(_KEEP, live, tx.account, place, tx.now + _KEPT)


async def holder(call: Call, code: str) -> UUID | None:
    """The account that the code can reclaim, as its recovery code or as an earlier one."""
    earlier: UUID | None = await call.db.value(_FIND, _digest(code), call.now)
    return earlier or await logins.find(call, "recovery", code)


async def end(tx: Locked, code: str) -> None:
    await tx.db.run(_END, _digest(code))


async def end_from(tx: Locked, code: str) -> None:
    """The code itself, and all that came after it."""
    if place := (await _places(tx)).get(_digest(code)):
        await tx.db.run(_END_FROM, tx.account, place)


async def end_all(tx: Locked) -> None:
    await tx.db.run(_END_FROM, tx.account, 0)


async def prune(call: Call) -> None:
    await call.db.run(_PRUNE, call.now)
    # Those that a clock which ran ahead has stamped.
    await call.db.run(_SHORTEN, call.now + _KEPT)


async def _places(tx: Locked) -> dict[bytes, int]:
    return {row["digest"]: row["place"] for row in await tx.db.fetch(_LIST, tx.account, tx.now)}


def _digest(code: str) -> bytes:
    return logins.key_of("recovery", code)[1]
