"""After a write: honour its claims, compare its items with the table, and queue the corrections."""

from collections.abc import Sequence

from grantlane.facade import Head, Locked
from grantlane.grants import lane, queries
from grantlane.grants.claims import Claim, honour
from grantlane.grants.model import Grant, Reward
from grantlane.inventory.compare import Census, compare, compare_all
from grantlane.inventory.rules import Review
from grantlane.inventory.scan import Moves
from grantlane.inventory.table import Entries
from grantlane.web.fields import EMPTY


async def settle(
    tx: Locked, old: Head, new: Head, moves: Moves, census: Census, claims: Sequence[Claim] = ()
) -> None:
    entries = Entries(tx)
    if pay := await honour(tx, entries, claims):
        await lane.mint(tx, "claim", f"claim:{new.ver}", Reward(currency=pay))
    if rules := tx.game.inventory:
        review = Review(rules.authority == "server", new, await lane.last_seq(tx) + 1, tx.now)
        if old.rules == new.rules:
            await compare(tx, entries, review, moves, [*entries, *await _newly_acked(tx, old, new)], census)
        else:
            await compare_all(tx, entries, review, moves, census)
        if review.removes or review.offers:
            # A creature comes before the weapon that it holds, so that the weapon is by then in place.
            offers = sorted(review.offers, key=lambda entry: -len(entry.state or b""))
            items = [entry.as_offered() for entry in offers]
            await lane.enqueue(
                tx, Grant(review.seq, f"fix:{new.ver}", "correction", items, review.removes, {}, EMPTY)
            )
    await entries.store()


async def _newly_acked(tx: Locked, old: Head, new: Head) -> list[str]:
    """The uids of the grants that this write acks. Each should now be as its grant said."""
    highest = max([new.ack_through, *new.ack_also])
    if highest <= old.settled_through:
        return []
    rows = await tx.db.fetch(queries.UIDS_BETWEEN, tx.account, tx.realm, old.settled_through, highest)
    return [
        uid for row in rows if old.awaits(row["seq"]) and not new.awaits(row["seq"]) for uid in row["uids"]
    ]
