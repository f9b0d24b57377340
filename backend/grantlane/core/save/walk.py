"""A client's save, from its body to its commit."""

from datetime import datetime

from msgspec import Struct

from grantlane.base.errors import Refusal
from grantlane.base.offload import offload
from grantlane.core import facade
from grantlane.core.facade import Head, Moved, Stored, keys
from grantlane.core.grants import receipts
from grantlane.core.save import fence, history, pruning, step, thinning, uploads
from grantlane.core.save.conflicts import show_current
from grantlane.core.save.judge import judge
from grantlane.core.save.progress import summary
from grantlane.core.save.step import Step
from grantlane.core.save.uploads import Reader, Upload, Whole
from grantlane.platform.call import Call

# Past this share of the size limit a save is flagged, so that the studio hears long before a player does.
_NEAR_LIMIT = 0.8
# These do not depend on what is stored.
_CERTAIN = ("bad_request", "unavailable")


class Saved(Struct):
    """`bytes` is the save's size, and `pending` the number of grants that it has not acked, up to 1,000."""

    ver: int
    saved_at: datetime | None
    replayed: bool
    bytes: int
    limit: int
    pending: int


async def save(call: Call, reader: Reader, body: bytes) -> Saved:
    """The work is done without a lock, and done again only if it rested on a realm that has moved on.

    It starts from the worker's memory where it can. Only a write counts then, since only a write is checked
    against the database: a refusal or a replay is decided again from what is stored.
    """
    known = facade.recall(call)
    guess = known if known and uploads.may_follow(body, known.head.ver) else None
    while True:
        stored, upload = guess or await facade.read(call, known), None
        try:
            upload = await reader(call, stored, body)
            if upload.envelope.write_id != stored.head.write_id:
                return await _commit(call, upload, await _fence(call, stored, upload))
            if not guess:
                keys.require_same(stored.head.write_digest, upload.digest, upload.envelope.write_id)
                return _saved(call, stored, replayed=True)
        except Moved:
            pass
        except Refusal as refusal:
            if not guess or refusal.code in _CERTAIN:
                await _explain(call, refusal, stored, upload)
                raise
        guess = None


async def _fence(call: Call, stored: Stored, upload: Upload) -> Step:
    """Schema, epoch, version, patch, regression, ack, and the game's own rule."""
    envelope = upload.envelope
    fence.check_schema(stored.head, envelope.schema)
    fence.check_epoch(stored.head, envelope.epoch)
    fence.check_version(stored.head, envelope.base_ver)
    document = await upload.applied(call, stored)
    passed = await step.plan(call, stored, document, forced=envelope.force, moves_items=upload.moves_items)
    await judge(call, passed)
    return passed


async def _commit(call: Call, upload: Upload, passed: Step) -> Saved:
    stored, claims = passed.stored, upload.envelope.consume or ()
    why = _why_keep(call, upload, passed)
    head = _next_head(call, upload, passed, why)
    is_plain = passed.is_plain(call) and not claims
    if is_plain and not why:
        written = await step.write(call, stored, head, passed.document)
    else:
        async with facade.locked(call) as tx:
            # The commit would notice too, but only after items and scores had been judged by the wrong save.
            if not is_plain and await facade.lock_realm(tx) != stored.standing:
                raise Moved
            await receipts.require_known(tx, upload.envelope.applied or ())
            if stored.document is None:
                await history.keep(tx, "timed", head, passed.document)
            elif why:
                await history.keep_stored(tx, why, stored)
            if is_plain:
                written = await step.write(tx, stored, head, passed.document)
            else:
                written = await step.commit(tx, passed, head, claims)
    facade.remember(call, written)
    await pruning.trim(call, written)
    return _saved(call, written)


def _why_keep(call: Call, upload: Upload, passed: Step) -> str | None:
    """Why history takes a copy of the save that this one replaces, if it does."""
    head = passed.stored.head
    if passed.stored.document is None:
        return "first"
    if upload.envelope.force:
        return "force"
    if 2 * passed.document.size <= passed.stored.size:
        return "shrink"
    is_due = head.kept_at is None or (
        abs(call.now - head.kept_at) >= thinning.SPACING and head.kept_ver != head.ver
    )
    return "timed" if is_due else None


def _next_head(call: Call, upload: Upload, passed: Step, why: str | None) -> Head:
    old, envelope, rules = passed.stored.head, upload.envelope, call.game.inventory
    kept_ver = {"first": old.next_ver, "timed": old.ver}.get(why or "")
    return passed.head(
        call,
        write_id=envelope.write_id,
        write_digest=upload.digest,
        schema=envelope.schema,
        # Only the client's own save uses up its adoption: a rollback or a dismantle does not.
        may_adopt=old.may_adopt and not (rules and rules.authority == "server"),
        **({} if kept_ver is None else {"kept_at": call.now, "kept_ver": kept_ver}),
    )


async def _explain(call: Call, refusal: Refusal, stored: Stored, upload: Upload | None) -> None:
    """Show both sides, and keep a refused whole save where support can find it."""
    if refusal.code == "unavailable":
        return
    facade.remember(call, stored)
    await show_current(call, refusal)
    if isinstance(upload, Whole) and stored.exists:
        document, envelope = upload.document, upload.envelope
        if "current" in refusal.fields:
            brief = await offload(document.size, lambda: summary(document, call.game.save.summary))
            refusal.fields["yours"] = {"summary": brief, "received_at": call.now}
        await history.keep_refused(call, envelope.base_ver, envelope.schema, document, stored.head.ver)


def _saved(call: Call, stored: Stored, *, replayed: bool = False) -> Saved:
    head, size, limit = stored.head, stored.size, call.game.limits.save_bytes
    if size > _NEAR_LIMIT * limit and not replayed:
        call.flag("save_near_limit", f"the save is {size} bytes, and the limit is {limit}")
    return Saved(head.ver, head.saved_at, replayed, size, limit, head.write_pending)
