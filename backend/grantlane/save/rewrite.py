"""Writes that the server makes itself. Each keeps the save that it replaces, and retires the epoch."""

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from grantlane import facade
from grantlane.document import patch
from grantlane.document.cut import cut
from grantlane.document.model import Document
from grantlane.document.text import shield
from grantlane.errors import Refusal
from grantlane.facade import Head, Locked, Stored
from grantlane.grants import lane
from grantlane.grants.ack import read_ack, require_issued
from grantlane.inventory import scan
from grantlane.inventory.rules import keep_state
from grantlane.inventory.strip import removals
from grantlane.inventory.table import Entries, dead_among
from grantlane.offload import offload
from grantlane.save import history, step
from grantlane.wallet import ledger


async def replace_save(tx: Locked, why: str, text: bytes, schema: int) -> Head:
    """Store `text`, a compact save, less its dead items. Its ack comes with it, so later grants return."""
    stored = await _hold(tx)
    document = await offload(
        len(text), lambda: cut(shield(text), tx.game.save.parts, stored.document or Document.empty())
    )
    repairs = await _ack_repair(tx, stored.head, document)
    if rules := tx.game.inventory:
        dead = await dead_among(tx, (await offload(len(text), lambda: scan.census(document, rules))).delta)
        repairs += await offload(len(text), lambda: removals(document, rules, dead))
    repaired = await offload(len(text), lambda: patch.apply_own(document, repairs, tx.game.save.parts))
    await history.keep_stored(tx, why, stored)
    passed = await step.study(tx, stored, repaired, forced=True)
    return (await step.commit(tx, passed, passed.head(tx, schema=schema, **_retired(why)))).head


async def reset(tx: Locked) -> Head:
    """Start a new generation: no save, no live item, no pending grant, and none of the realm's currency."""
    stored = await _hold(tx)
    await history.keep_stored(tx, "reset", stored)
    head = replace(
        stored.head,
        ver=stored.head.next_ver,
        generation=stored.head.next_generation,
        saved_at=None,
        schema=0,
        ack_through=0,
        ack_also=[],
        closed_through=await lane.last_seq(tx),
        **_retired("reset"),
    )
    rules = tx.game.inventory
    held = (await offload(stored.size, lambda: scan.census(stored.document, rules))).new if rules else {}
    entries = Entries(tx)
    await entries.load_live_or_present()
    for entry in entries.values():
        entry.copies = 0
        if entry.uid in held:
            keep_state(entry, held[entry.uid])
        if not entry.dead:
            entry.kill("reset", tx.now)
    await entries.store()
    await ledger.empty_realm(tx, "reset", f"reset:{head.ver}")
    await step.write(tx, stored, head, None)
    return head


async def _hold(tx: Locked) -> Stored:
    stored = await facade.hold(tx)
    if not stored.exists:
        raise Refusal("not_found", f"the account has no realm {tx.realm!r}")
    return stored


def _retired(why: str) -> dict[str, object]:
    return {"epoch": None, "epoch_why": why, "write_id": None, "write_digest": None}


async def _ack_repair(tx: Locked, head: Head, document: Document) -> list[patch.Operation]:
    """A refused save may hold an ack that no save could be stored with. It takes the realm's own."""
    value = document.at(tx.game.save.ack)
    last_seq = await lane.last_seq(tx)
    try:
        require_issued(read_ack(None if value is None else document.raw(value)), last_seq)
    except Refusal:
        ack = msgspec.json.encode({"through": head.ack_through, "also": head.ack_also})
        return [patch.Operation("replace", tx.game.save.ack, Raw(ack))]
    return []
