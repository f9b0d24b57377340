"""One step from the stored save to the next: what it changes, and the commit that carries all of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Raw
from msgspec.structs import replace

from grantlane.base.document.change import Change
from grantlane.base.document.crowds import Allowance
from grantlane.base.document.cut import cut
from grantlane.base.document.model import Document
from grantlane.base.document.pointer import Path
from grantlane.base.document.text import shield
from grantlane.base.offload import HEAVY_BYTES, offload
from grantlane.core import events, facade
from grantlane.core.facade import Head, Locked, Stored
from grantlane.core.facade.ack import Ack, read_ack, require_issued
from grantlane.core.grants import lane
from grantlane.core.grants.claims import Claim
from grantlane.core.grants.settle import settle
from grantlane.core.inventory import scan
from grantlane.core.inventory.scan import Moves
from grantlane.core.save import fence, queries
from grantlane.platform.call import Call


@dataclass(slots=True)
class Step:
    stored: Stored
    document: Document
    ack: Ack
    moves: Moves
    # The new values at the game's watched paths, where they changed.
    news: events.Changed | None

    def is_plain(self, call: Call) -> bool:
        """Whether it moves no item, no ack and no watched value."""
        head = self.stored.head
        same_ack = self.ack == (head.ack_through, head.ack_also)
        return same_ack and not self.moves.delta and not self.news and head.rules == call.game.fingerprint

    def head(self, call: Call, **changes: object) -> Head:
        old = self.stored.head
        return replace(
            old,
            ver=old.next_ver,
            saved_at=call.now,
            ack_through=self.ack.through,
            ack_also=self.ack.also,
            rules=call.game.fingerprint,
            **changes,
        )


async def plan(
    call: Call, stored: Stored, document: Document, *, forced: bool, moves_items: bool = True
) -> Step:
    """Raises `regression` and `bad_ack`, and writes nothing. `document` was made from the stored one."""
    game, old = call.game, stored.document
    same_rules = stored.head.rules == game.fingerprint
    if old and not same_rules:
        document = await offload(document.size, lambda: cut(shield(document.text()), game.save.parts, old))

    def work() -> Step:
        change = Change(document, old.root if old else None, document.root, allowance=Allowance())
        if not forced and (doubts := fence.check_growth(change, game.save)):
            call.flag("grow_only_not_a_number", ", ".join(doubts[:20]))
        ack = Ack(stored.head.ack_through, stored.head.ack_also)
        if not (old and same_rules) or (
            not document.shares_member(old, game.save.ack[0]) and change.at(game.save.ack)
        ):
            value = document.at(game.save.ack)
            ack = read_ack(None if value is None else document.raw(value))
        moves = scan.moves(change, game.inventory) if game.inventory and moves_items else Moves()
        if moves.unusable > 0:
            call.flag("uid_unusable", f"{moves.unusable} items have a uid that is no short string or number")
        moved = [path for path in game.watched if not old or change.at(path)]
        reread = [] if same_rules else [path for path in game.watched if path not in moved]
        values = {path: _leaf(document, path) for path in (*moved, *reread)}
        return Step(stored, document, ack, moves, events.Changed(values, reread) if values else None)

    return await facade.compute(call, _unshared_bytes(old, document), work)


def _unshared_bytes(old: Document | None, new: Document) -> int:
    """About how much the checks may have to read."""
    if old is None or max(old.size, new.size) < HEAVY_BYTES:
        return new.size
    kept = {run.digest for run in new.runs()}
    return sum([run.size for run in old.runs() if run.digest not in kept]) + max(new.size - old.size, 0)


def _leaf(document: Document, path: Path) -> Raw | None:
    value = document.at(path)
    return value if isinstance(value, Raw) else None


async def write(call: Call, stored: Stored, head: Head, document: Document | None) -> Stored:
    """The save alone. The statement also counts the grants that it leaves pending."""
    return await facade.commit(call, queries.COMMIT, stored, head, document)


async def commit(tx: Locked, step: Step, head: Head, claims: Sequence[Claim] = ()) -> Stored:
    """The save, with its claims, its items, their corrections and its scores. The realm must be locked."""

    async def census() -> Moves:
        rules = tx.game.inventory
        assert rules is not None
        return await offload(step.document.size, lambda: scan.census(step.document, rules))

    if step.ack != (step.stored.head.ack_through, step.stored.head.ack_also):
        require_issued(step.ack, await lane.last_seq(tx))
    await settle(tx, step.stored.head, head, step.moves, census, claims)
    if step.news:
        await events.tell(tx, step.news)
    return await write(tx, step.stored, head, step.document)
