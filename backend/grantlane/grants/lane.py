"""Mint a grant, find one by its key, and list those that are pending."""

from base64 import b32encode

import msgspec
from msgspec import UNSET, Raw
from msgspec.structs import replace

from grantlane.call import Call
from grantlane.db.session import weigh
from grantlane.facade import Locked, keys
from grantlane.grants import hooked, queries
from grantlane.grants.model import Grant, Reward
from grantlane.inventory.entry import Entry, Item
from grantlane.inventory.table import Entries, dead_among
from grantlane.wallet import ledger

PAGE_GRANTS = 100
# A page ends with the grant that takes it past this.
_PAGE_BYTES = 4_000_000
# 80 bits: no realm will see two alike, and no client can guess one that is yet to be minted.
_UID_BYTES = 10


async def last_seq(call: Call) -> int:
    """Grants are never deleted, so this only rises."""
    return await call.db.value(queries.LAST_SEQ, call.account, call.realm) or 0


async def mint(
    tx: Locked, source: str, gid: str, reward: Reward, digest: bytes = b"", /, **origin: object
) -> Grant:
    """Assign uids, credit the currency and queue the grant. `digest` is the request's content, for `replay`.

    A hook that fails raises `rule_failed` before anything is written.
    """
    seq = await last_seq(tx) + 1
    origin = {"source": source, "gid": gid, "at": tx.now, **origin}
    entries = Entries(tx)
    items = []
    for number, row in enumerate(reward.items):
        uid = b32encode(tx.keyed("uid", source, gid, number)[:_UID_BYTES]).decode().lower()
        items.append(
            Item(uid, row.id, row.name, row.lane, row.tier, row.grade, origin, hooked.attrs(tx, row, uid))
        )
        entries[uid] = Entry.of(items[-1], minted=True)
        entries[uid].offers, entries[uid].expires_at = [seq], reward.expires_at
    currency = await ledger.move(tx, reward.currency, source, gid)
    await entries.store()
    grant = Grant(
        seq, gid, source, items, list(reward.removes), currency, Raw(reward.extra), reward.expires_at or UNSET
    )
    await enqueue(tx, grant, digest)
    return grant


async def enqueue(tx: Locked, grant: Grant, digest: bytes = b"") -> None:
    uids = list(dict.fromkeys([*grant.removes, *(item.uid for item in grant.items)]))
    # A state is the client's bytes, which a JSON decoder may refuse, so it is kept apart from its item.
    content = (
        grant.removes,
        msgspec.json.encode([replace(item, state=UNSET) for item in grant.items]).decode(),
        [None if item.state is UNSET else bytes(item.state) for item in grant.items],
        msgspec.json.encode(grant.currency).decode(),
        bytes(grant.extra),
    )
    key = (tx.account, tx.realm, grant.seq, grant.source, grant.gid)
    await tx.db.run(
        queries.INSERT, *key, digest, tx.now, grant.expires_at or None, uids, *content, weigh(content)
    )


async def replay(tx: Locked, source: str, gid: str, digest: bytes) -> Grant | None:
    """The grant that this key already minted, as it was first answered. Raises `key_reused`."""
    row = await tx.db.one(queries.BY_GID, tx.account, tx.realm, source, gid)
    if row is None:
        return None
    keys.require_same(row["digest"], digest, gid)
    return Grant.of(row)


async def pending(call: Call, after: int) -> tuple[list[Grant], bool]:
    """One page, and whether there is another."""
    found = await call.db.fetch(queries.PENDING, call.account, call.realm, after, PAGE_GRANTS + 1, call.now)
    page = [row["seq"] for row in found[:PAGE_GRANTS] if row["before"] < _PAGE_BYTES]
    if not page:
        return [], False
    rows = await call.db.fetch(queries.BY_SEQ, call.account, call.realm, page)
    dead = await dead_among(call, {uid for row in rows for uid in row["uids"]})
    return [Grant.of(row, dead) for row in rows], len(found) > len(page)
