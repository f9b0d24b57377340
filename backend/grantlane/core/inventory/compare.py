"""Compare a save that was just written with the item table."""

from collections.abc import Awaitable, Callable, Collection
from itertools import islice

from grantlane.base.offload import offload
from grantlane.core.facade import Locked
from grantlane.core.inventory.rules import Review, keep_state
from grantlane.core.inventory.scan import Moves
from grantlane.core.inventory.table import Entries

# Above what the largest save can hold of real items. The rest of a write's unknown uids are left alone.
MAX_UNKNOWN = 100_000
# Of one write's forged uids, only so many get a row. The others need none to be known as forged when they return.
MAX_FORGED = 1000
# About how many bytes of JSON take as long to read as one uid takes to judge.
_BYTES_PER_UID = 1000

Census = Callable[[], Awaitable[Moves]]


async def compare(
    tx: Locked, entries: Entries, review: Review, moves: Moves, suspects: Collection[str], census: Census
) -> None:
    """Judge the uids that moved, and the `suspects`: those whose standing changed without their moving."""
    uids = list({**moves.delta, **dict.fromkeys(suspects)})
    await entries.load(uids)
    copies = {uid: (entries[uid].copies if uid in entries else 0) + moves.delta.get(uid, 0) for uid in uids}
    await _judge(tx, entries, review, copies, moves, census)


async def compare_all(tx: Locked, entries: Entries, review: Review, moves: Moves, census: Census) -> None:
    """Count afresh. For when the table's counts were made under other rules than today's."""
    present = await census()
    await entries.load_live_or_present()
    await entries.load(present.delta)
    copies = dict.fromkeys(entries, 0) | present.delta
    await _judge(tx, entries, review, copies, Moves({}, moves.old, present.new), census)


async def _judge(
    tx: Locked, entries: Entries, review: Review, copies: dict[str, int], moves: Moves, census: Census
) -> None:
    def recount() -> list[str]:
        unknown = [uid for uid, count in copies.items() if uid not in entries and count > 0]
        if len(unknown) > MAX_UNKNOWN:
            tx.flag(
                "too_many_items", f"{len(unknown)} unknown uids in one save; {MAX_UNKNOWN} were looked at"
            )
        forged = 0
        for uid in islice(unknown, MAX_UNKNOWN):
            is_forged = review.is_forged(uid)
            forged += is_forged
            if is_forged and forged > MAX_FORGED:
                review.remove_unrecorded(uid)
            else:
                entries[uid] = review.first_seen(uid, moves.new[uid], forged=is_forged)
        known = [uid for uid in copies if uid in entries]
        for uid in known:
            entry = entries[uid]
            entry.copies = max(copies[uid], 0)
            if not entry.copies and uid in moves.old:
                keep_state(entry, moves.old[uid])
        return known

    known = await offload(len(copies) * _BYTES_PER_UID, recount)
    # The copy to keep may sit in a stretch that this write left alone.
    sightings = (await census()).new if any(review.needs_a_copy(entries[uid]) for uid in known) else {}

    def judge() -> None:
        for uid in known:
            review.judge(entries[uid], sightings.get(uid))

    await offload(len(known) * _BYTES_PER_UID, judge)
    for kind, uids in review.doubts.items():
        tx.flag(kind, f"{len(uids)} in ver {review.head.ver}: {', '.join(uids[:20])}")
