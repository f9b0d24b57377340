"""Let the journal go once it is past the game's window or its room, and keep the history copies that rested on it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property, partial

from grantlane.base.document import frames
from grantlane.base.document.model import Document
from grantlane.base.offload import offload
from grantlane.core import facade
from grantlane.core.facade import Locked, Stored, past
from grantlane.core.save import queries
from grantlane.platform.call import Call

# In sizes of the save. It leaves room for the current base and the longest journal on it, twice over.
_LEAST_ROOM = 8


@dataclass
class _Anchor:
    """A whole text, compressed, that several history copies share."""

    id: int
    frame: bytes

    @cached_property
    def text(self) -> bytes:
        return frames.decompress(self.frame)


async def prune(call: Call) -> None:
    """Every realm of the account. The first look takes no lock."""
    horizon = call.now - timedelta(hours=call.game.save.rewind_hours)
    for realm, is_idle in await call.db.fetch(queries.PRUNABLE, call.account, horizon):
        async with facade.locked(replace(call, realm=realm)) as tx:
            if is_idle:
                await _fold_if_idle(tx, horizon)
            await _prune_before(tx, await tx.db.value(queries.FIRST_NEEDED, tx.account, realm, horizon))


async def trim(call: Call, written: Stored) -> None:
    """After a save: if the journal has outgrown its room, the oldest quarter or more of it goes at once."""
    room = max(call.game.save.rewind_mb * 1_000_000, _LEAST_ROOM * written.size)
    if written.weight > room:
        async with facade.locked(call) as tx:
            await _prune_before(
                tx, await tx.db.value(queries.FIRST_FITTING, tx.account, tx.realm, room * 3 // 4)
            )


async def _prune_before(tx: Locked, first: int | None) -> None:
    realm = tx.account, tx.realm
    if first:
        await _detach_copies(tx, first)
        await tx.db.run(queries.PRUNE, *realm, first)
        await facade.lock_realm(tx)
        await tx.db.run(queries.REWEIGH, *realm)
    await tx.db.run(queries.DROP_ANCHORS, *realm)


async def _fold_if_idle(tx: Locked, horizon: datetime) -> None:
    """Else a player who has left would keep a journal for ever, and parts that rest on it."""
    stored = await facade.hold(tx)
    if stored.head.saved_at and stored.head.saved_at <= horizon:
        await facade.rebase(tx, stored)


async def _detach_copies(tx: Locked, first: int) -> None:
    """Each copy from before `first` gets a frame of its own, which says how it differs from an anchor."""
    realm = tx.account, tx.realm
    copies = await tx.db.fetch(queries.RESTING, *realm, first)
    row = await tx.db.one(queries.LAST_ANCHOR, *realm) if copies else None
    anchor = _Anchor(*row) if row else None
    for number, ver in copies:
        version = await past.version(tx, ver)
        if not (version and version.snapshot and (document := version.snapshot.document)):
            tx.flag("save_damaged", f"history's copy {number} of the realm {tx.realm!r} cannot be read")
            continue
        chosen, frame = await offload(document.size, partial(_compressed, number, document, anchor))
        if chosen is not anchor:
            await tx.db.run(queries.ADD_ANCHOR, *realm, chosen.id, chosen.frame)
        await tx.db.run(queries.DETACH, *realm, number, chosen.id, frame)
        anchor = chosen


def _compressed(number: int, document: Document, anchor: _Anchor | None) -> tuple[_Anchor, bytes]:
    """A copy that has drifted so far that it would cost half of a whole one becomes the next anchor."""
    text = document.text()
    if anchor:
        with suppress(frames.BadFrame):
            frame = frames.compress_against(text, anchor.text)
            if 2 * len(frame) <= len(anchor.frame):
                return anchor, frame
    return _Anchor(number, frames.compress_checked(text)), frames.compress_against(text, text)
