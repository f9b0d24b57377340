"""Let the journal go once it is past the game's window, and keep the history copies that rested on it."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from grantlane import facade
from grantlane.call import Call
from grantlane.document import frames
from grantlane.document.model import Document
from grantlane.facade import Locked, past
from grantlane.offload import offload
from grantlane.save import queries


class _Anchor(NamedTuple):
    """A whole text, compressed, that several history copies share."""

    id: int
    frame: bytes


async def prune(call: Call) -> None:
    """Every realm of the account. The first look takes no lock."""
    horizon = call.now - timedelta(hours=call.game.save.rewind_hours)
    for realm, is_idle in await call.db.fetch(queries.PRUNABLE, call.account, horizon):
        async with facade.locked(replace(call, realm=realm)) as tx:
            if is_idle:
                await _fold_if_idle(tx, horizon)
            if first := await tx.db.value(queries.FIRST_NEEDED, tx.account, realm, horizon):
                await _detach_copies(tx, first)
                await tx.db.run(queries.PRUNE, tx.account, realm, first)
            await tx.db.run(queries.DROP_ANCHORS, tx.account, realm)


async def _fold_if_idle(tx: Locked, horizon: datetime) -> None:
    """Else a player who has left would keep a journal for ever."""
    stored = await facade.hold(tx)
    if stored.head.saved_at and stored.head.saved_at <= horizon and stored.base_ver != stored.head.ver:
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
            tx.flag("save_damaged", f"history's copy {number} cannot be read")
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
            frame = frames.compress_against(text, frames.decompress(anchor.frame))
            if 2 * len(frame) <= len(anchor.frame):
                return anchor, frame
    return _Anchor(number, frames.compress_checked(text)), frames.compress_against(text, text)
