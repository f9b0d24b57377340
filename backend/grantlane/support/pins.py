"""Keep a version out of history's rotation."""

from typing import Annotated

from msgspec import Meta, Struct

from grantlane import facade
from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.facade import Locked, keys
from grantlane.save import history, queries
from grantlane.save.ops_routes import no_such_version
from grantlane.save.thinning import MAX_PINS
from grantlane.web.door import door
from grantlane.web.fields import Count, Key


class Pin(Struct, forbid_unknown_fields=True):
    """With no `id`, the current save is copied to history and pinned."""

    request_id: Key
    id: Count | None = None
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
    digest = keys.digest_of("pin", body.id, body.note)
    async with facade.locked(call) as tx:
        if first := await keys.recall(tx, "ops", body.request_id, digest, Pinned):
            return Pinned(first.id, replayed=True)
        pinned = await _pinned_by_id(tx)
        if body.id is not None and body.id not in pinned:
            raise no_such_version(body.id)
        if sum(is_pinned for number, is_pinned in pinned.items() if number != body.id) >= MAX_PINS:
            raise Refusal("bad_request", f"a realm has at most {MAX_PINS} pins; unpin one", limit=MAX_PINS)
        answer = Pinned(await _keep_current(tx) if body.id is None else body.id)
        await tx.db.run(queries.PIN, tx.account, tx.realm, answer.id, body.note, tx.now)
        await keys.remember(tx, "ops", body.request_id, digest, answer)
        return answer


@door("POST", "/api/ops/unpin", "ops", refusals=("key_reused",))
async def unpin(call: Call, body: Unpin) -> Pinned:
    """Return a version to the rotation, which may drop it when the next copy of its sort is kept."""
    digest = keys.digest_of("unpin", body.id)
    async with facade.locked(call) as tx:
        if first := await keys.recall(tx, "ops", body.request_id, digest, Pinned):
            return Pinned(first.id, replayed=True)
        if not await tx.db.run(queries.UNPIN, tx.account, tx.realm, body.id):
            raise Refusal("not_found", f"the realm has no pinned version with the id {body.id}")
        await keys.remember(tx, "ops", body.request_id, digest, Pinned(body.id))
        return Pinned(body.id)


async def _pinned_by_id(tx: Locked) -> dict[int, bool]:
    return {row["id"]: row["pinned"] for row in await tx.db.fetch(queries.KEPT, tx.account, tx.realm)}


async def _keep_current(tx: Locked) -> int:
    stored = await facade.hold(tx)
    if stored.document is None:
        raise Refusal("not_found", "the realm has no save to pin")
    return await history.keep(tx, "pin", stored.head, stored.document)


DOORS = [pin, unpin]
