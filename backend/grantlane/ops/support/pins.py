"""Keep a version out of history's rotation."""

from typing import Annotated

from msgspec import Meta, Struct

from grantlane.base.errors import Refusal
from grantlane.core import facade
from grantlane.core.facade import Head, Locked, keys
from grantlane.core.save import history, queries, rewind
from grantlane.core.save.rewind import Which
from grantlane.core.save.thinning import MAX_PINS
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Count, Key


class Pin(Which, kw_only=True, forbid_unknown_fields=True):
    """With none of `id`, `ver` and `at`, it is the current save. What history lacks is copied there."""

    request_id: Key
    note: Annotated[str, Meta(max_length=200, pattern=r"^[^\x00]*$")] = ""


class Unpin(Struct, forbid_unknown_fields=True):
    request_id: Key
    id: Count


class Pinned(Struct):
    id: int
    replayed: bool = False


@door("POST", "/api/ops/pin", "ops", refusals=("key_reused",))
async def pin(call: Call, body: Pin) -> Pinned:
    """Keep a version until it is unpinned. Pinning it again replaces its note."""
    digest = keys.digest_of("pin", body.content() if body.given() else None, body.note)
    async with facade.locked(call) as tx:
        if first := await keys.first_answer(tx, "ops", body.request_id, digest, Pinned):
            return Pinned(first.id, replayed=True)
        answer = Pinned(await _copy_of(tx, body))
        pinned = await _pinned_by_id(tx)
        if answer.id not in pinned:
            raise rewind.no_such_copy(answer.id)
        if sum(is_pinned for number, is_pinned in pinned.items() if number != answer.id) >= MAX_PINS:
            raise Refusal("bad_request", f"a realm has at most {MAX_PINS} pins; unpin one", limit=MAX_PINS)
        await history.detach(tx, answer.id)
        await _note_version(tx, answer.id)
        await tx.db.run(queries.PIN, tx.account, tx.realm, answer.id, body.note, tx.now)
        await keys.remember(tx, "ops", body.request_id, digest, answer)
        return answer


@door("POST", "/api/ops/unpin", "ops", refusals=("key_reused",))
async def unpin(call: Call, body: Unpin) -> Pinned:
    """Return a version to the rotation, which may drop it when the next copy of its sort is kept."""
    digest = keys.digest_of("unpin", body.id)
    async with facade.locked(call) as tx:
        if first := await keys.first_answer(tx, "ops", body.request_id, digest, Pinned):
            return Pinned(first.id, replayed=True)
        if not await tx.db.run(queries.UNPIN, tx.account, tx.realm, body.id):
            detail = f"the realm has no pinned version with the id {body.id}"
            raise Refusal("not_found", detail, rule="pinned")
        await _note_version(tx, body.id)
        await keys.remember(tx, "ops", body.request_id, digest, Pinned(body.id))
        return Pinned(body.id)


async def _note_version(tx: Locked, number: int) -> None:
    [row] = await tx.db.fetch(queries.SHOW_VERSION, tx.account, tx.realm, number)
    tx.outcome = {"ver": row["ver"], "saved_at": row["saved_at"]}


async def _pinned_by_id(tx: Locked) -> dict[int, bool]:
    return {row["id"]: row["pinned"] for row in await tx.db.fetch(queries.KEPT, tx.account, tx.realm)}


async def _copy_of(tx: Locked, which: Which) -> int:
    if which.id is not None:
        return which.id
    if not which.given():
        return await _keep_current(tx)
    found = await rewind.find(tx, which)
    source = found.source
    if (number := source.id or await rewind.copy_with(tx, source.ver)) is not None:
        return number
    if found.document is None:
        raise rewind.was_empty(source)
    head = Head(source.ver, saved_at=source.saved_at, schema=found.schema)
    return await history.keep(tx, "pin", head, found.document)


async def _keep_current(tx: Locked) -> int:
    stored = await facade.hold(tx)
    if stored.document is None:
        raise Refusal("not_found", "the realm has no save to pin")
    return await history.keep(tx, "pin", stored.head, stored.document)


DOORS = [pin, unpin]
