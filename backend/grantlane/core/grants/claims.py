"""Absence is not destruction: a client says what it destroyed, and only that is killed and paid for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Raw, Struct

from grantlane.base.document.text import shield
from grantlane.base.errors import Refusal
from grantlane.core.facade import Locked
from grantlane.core.grants import hooked
from grantlane.core.inventory.entry import Entry
from grantlane.core.inventory.scan import UNUSABLE, uid_in
from grantlane.core.inventory.table import Entries
from grantlane.platform.web.fields import Key


class Claim(Struct, frozen=True):
    # Any value will do: one that can be no uid is a claim to ignore, and no reason to refuse the save.
    uid: Annotated[Raw, Meta(extra_json_schema={"type": ["string", "number"]})]
    reason: Key

    @property
    def key(self) -> str:
        """Read as the uids in a save are, so that a number matches by its spelling."""
        return uid_in(Raw(shield(bytes(self.uid)))) or UNUSABLE


Claims = Annotated[list[Claim], Meta(max_length=10_000)]


async def honour(
    tx: Locked, entries: Entries, claims: Sequence[Claim], *, strict: bool = False
) -> dict[str, int]:
    """Kill the live uids among the claims, and return what they pay."""
    uids = [claim.key for claim in claims]
    await entries.load(uids)
    pay: Counter[str] = Counter()
    for uid, claim in zip(uids, claims, strict=True):
        entry = entries.get(uid)
        if entry is None or entry.dead:
            tx.flag("claim_ignored", f"{uid!r} is {'dead' if entry else 'unknown'} ({claim.reason})")
            continue
        try:
            pay.update(payout(tx, entry, claim.reason))
        except Refusal:  # a hook failed, and is flagged; the item stays live, so its price is not lost
            if strict:
                raise
        else:
            entry.kill(claim.reason, tx.now)
    return dict(+pay)


def payout(tx: Locked, entry: Entry, reason: str) -> Mapping[str, int]:
    """By the item as it was minted: nothing that the client did to it changes its price."""
    item = entry.as_minted()
    if item is None:
        return {}
    listed = next((each.currency for each in tx.game.claims.get(reason, ()) if each.item.matches(item)), {})
    return hooked.price(tx, item, reason, listed)
