"""A client's save: decode, fence, cut into parts, inventory changes, commit."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from msgspec import Struct

from grantlane import facade
from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.facade import Head, Locked, Moved, Stored, keys
from grantlane.offload import offload
from grantlane.save import fence, history, step, thinning
from grantlane.save.conflicts import show_current
from grantlane.save.judge import judge
from grantlane.save.progress import summary
from grantlane.save.step import Step
from grantlane.save.uploads import Patch, Whole

Reader = Callable[[Call, Stored, bytes], Awaitable[Whole | Patch]]

# Past this share of the size limit a save is flagged, so that the studio hears long before a player does.
_NEAR_LIMIT = 0.8


class Saved(Struct):
    """`bytes` is the save's size, and `pending` the number of grants that it has not acked."""

    ver: int
    saved_at: datetime | None
    replayed: bool
    bytes: int
    limit: int
    pending: int


@dataclass(slots=True)
class Attempt:
    call: Call
    reader: Reader
    body: bytes
    # As far as the request got, for when it is refused.
    stored: Stored | None = None
    upload: Whole | Patch | None = None

    async def run(self) -> Saved:
        try:
            return await self._run()
        except Refusal as refusal:
            if refusal.code != "unavailable":
                await self._explain(refusal)
            raise

    async def _run(self) -> Saved:
        """The work is first done without a lock. It is done again only if another write came between."""
        call, passed = self.call, None
        with suppress(Moved):
            passed = await self._from_memory() or await self._fence(await facade.read(call))
            if isinstance(passed, Saved):
                return passed
            if passed.is_plain(call) and not self._upload.envelope.consume and not self._why_keep(passed):
                return self._done(await step.write(call, passed.stored, self._head(passed), passed.document))
        async with facade.locked(call) as tx:
            standing = await facade.lock_realm(tx)
            if not isinstance(passed, Step) or standing != passed.stored.standing:
                passed = await self._fence(await facade.read(tx))
            if isinstance(passed, Saved):
                return passed
            written = await self._commit(tx, passed)
        return self._done(written)

    async def _from_memory(self) -> Step | None:
        """Spares the read. Only a pass counts, since only a write is checked against the database."""
        if stored := facade.recall(self.call):
            try:
                if isinstance(passed := await self._fence(stored), Step):
                    return passed
            except Refusal as refusal:
                if refusal.code in ("bad_request", "unavailable"):
                    raise
        return None

    def _done(self, written: Stored) -> Saved:
        facade.remember(self.call, written)
        return _saved(self.call, written.head, written.size)

    async def _fence(self, stored: Stored) -> Step | Saved:
        """Size, shape, replay, schema, epoch, version, patch, regression, ack, and the game's own rule."""
        call, self.stored = self.call, stored
        self.upload = upload = await self.reader(call, stored, self.body)
        envelope = upload.envelope
        if envelope.write_id == stored.head.write_id:
            keys.require_same(stored.head.write_digest, upload.digest, envelope.write_id)
            return _saved(call, stored.head, stored.size, replayed=True)
        fence.check_schema(stored.head, envelope.schema)
        fence.check_epoch(stored.head, envelope.epoch)
        fence.check_version(stored.head, envelope.base_ver)
        document = await upload.applied(call, stored)
        passed = await step.study(
            call, stored, document, forced=envelope.force, moves_items=upload.moves_items
        )
        await judge(call, passed)
        return passed

    async def _commit(self, tx: Locked, passed: Step) -> Stored:
        stored, why = passed.stored, self._why_keep(passed)
        head = self._head(passed)
        if stored.document is None:
            head = self._head(passed, kept_at=tx.now, kept_ver=head.ver)
            await history.keep(tx, "timed", head, passed.document)
        elif why == "timed":
            head = self._head(passed, kept_at=tx.now, kept_ver=stored.head.ver)
        if why:
            await history.keep_stored(tx, why, stored)
        return await step.commit(tx, passed, head, self._upload.envelope.consume or ())

    def _why_keep(self, passed: Step) -> str | None:
        """Why history takes a copy of the save that this one replaces, if it does."""
        head = passed.stored.head
        if self._upload.envelope.force:
            return "force"
        if 2 * passed.document.size <= passed.stored.size:
            return "shrink"
        if passed.stored.document is None or head.kept_at is None:
            return "timed"
        return (
            "timed"
            if self.call.now - head.kept_at >= thinning.SPACING and head.kept_ver != head.ver
            else None
        )

    def _head(self, passed: Step, **changes: object) -> Head:
        envelope, digest = self._upload.envelope, self._upload.digest
        rules = self.call.game.inventory
        # Only the client's own save uses up its adoption: a rollback or a dismantle does not.
        may_adopt = passed.stored.head.may_adopt and not (rules and rules.authority == "server")
        return passed.head(
            self.call,
            write_id=envelope.write_id,
            write_digest=digest,
            schema=envelope.schema,
            may_adopt=may_adopt,
            **changes,
        )

    @property
    def _upload(self) -> Whole | Patch:
        assert self.upload is not None
        return self.upload

    async def _explain(self, refusal: Refusal) -> None:
        """Show both sides, and keep a refused whole save where support can find it."""
        call, upload = self.call, self.upload
        await show_current(call, refusal)
        if isinstance(upload, Whole) and self.stored and self.stored.exists:
            if "current" in refusal.fields:
                brief = await offload(
                    upload.document.size, lambda: summary(upload.document, call.game.save.summary)
                )
                refusal.fields["yours"] = {"summary": brief, "received_at": call.now}
            await history.keep_refused(
                call, upload.envelope.base_ver, upload.envelope.schema, upload.document
            )


def _saved(call: Call, head: Head, size: int, *, replayed: bool = False) -> Saved:
    limit = call.game.limits.save_bytes
    if size > _NEAR_LIMIT * limit and not replayed:
        call.flag("save_near_limit", f"the save is {size} bytes, and the limit is {limit}")
    return Saved(head.ver, head.saved_at, replayed, size, limit, head.write_pending)
