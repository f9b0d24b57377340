from datetime import datetime

from msgspec import Raw, Struct
from xxhash import xxh3_128_digest

from grantlane import facade
from grantlane.call import Call
from grantlane.document.model import Document
from grantlane.document.text import Malformed
from grantlane.document.upload import cut_upload
from grantlane.errors import Refusal
from grantlane.facade import keys
from grantlane.offload import offload
from grantlane.save import fence, history, operations, queries
from grantlane.web.bodies import decode
from grantlane.web.door import door
from grantlane.web.fields import Count, JsonObject, Key


class Version(Struct):
    """`why` is `timed`, `refused`, `pin`, or what replaced it, such as `force`, `rollback` or `restore`.

    `pin` is the note of its pin, or null if it has none.
    """

    id: int
    ver: int
    saved_at: datetime
    kept_at: datetime
    why: str
    bytes: int
    summary: JsonObject
    pin: str | None


class WholeVersion(Version):
    schema: int
    data: JsonObject


class WhichVersion(Struct):
    id: Count


class History(Struct):
    versions: list[Version]


class Reset(Struct, forbid_unknown_fields=True):
    request_id: Key


class Rollback(Reset):
    id: Count


class Restore(Reset, kw_only=True):
    schema: Count = 0


class UploadedSave(Restore, kw_only=True):
    data: JsonObject


class Rewritten(Struct):
    ver: int
    generation: int
    replayed: bool = False


@door("GET", "/api/ops/history", "ops")
async def list_history(call: Call) -> History:
    """The kept versions of a realm's save, newest first."""
    rows = await call.db.fetch(queries.LIST_VERSIONS, call.account, call.realm)
    return History([Version(**{**row, "summary": Raw(row["summary"])}) for row in rows])


@door("GET", "/api/ops/version", "ops")
async def read_version(call: Call, query: WhichVersion) -> WholeVersion:
    """One kept version, with its save byte for byte."""
    row = await call.db.one(queries.SHOW_VERSION, call.account, call.realm, query.id)
    kept = await history.version(call, query.id)
    if row is None or kept is None:
        raise no_such_version(query.id)
    return WholeVersion(**{**row, "summary": Raw(row["summary"])}, data=Raw(kept[0]))


def no_such_version(number: int) -> Refusal:
    return Refusal("not_found", f"the realm's history has no version with the id {number}")


@door("POST", "/api/ops/rollback", "ops", refusals=("key_reused",))
async def roll_back(call: Call, body: Rollback) -> Rewritten:
    """Make a kept version the save, under a new `ver`.

    Dead items stay dead, the ledger stays as it is, and grants that the version had not acked are offered again.
    """
    digest = keys.digest_of("rollback", body.id)
    async with facade.locked(call) as tx:
        if first := await keys.recall(tx, "ops", body.request_id, digest, Rewritten):
            return Rewritten(first.ver, first.generation, replayed=True)
        kept = await history.version(tx, body.id)
        if kept is None:
            raise no_such_version(body.id)
        return await _done(tx, body, digest, await operations.replace(tx, "rollback", *kept))


@door("POST", "/api/ops/restore", "ops", refusals=("key_reused",), upload=UploadedSave)
async def restore_upload(call: Call, upload: bytes) -> Rewritten:
    """Make an uploaded save the realm's, as a rollback does with a kept one."""

    def read() -> tuple[Restore, bytes, bytes]:
        rest, document = cut_upload(upload, "data", call.game.save.parts, Document.empty())
        fence.check_size(document.size, call.game.limits.save_bytes)
        body, text = decode(rest, Restore), document.text()
        return body, text, keys.digest_of("restore", body.schema, xxh3_128_digest(text))

    try:
        body, text, digest = await offload(len(upload), read)
    except Malformed as error:
        raise Refusal("bad_request", str(error)) from None
    async with facade.locked(call) as tx:
        if first := await keys.recall(tx, "ops", body.request_id, digest, Rewritten):
            return Rewritten(first.ver, first.generation, replayed=True)
        return await _done(tx, body, digest, await operations.replace(tx, "restore", text, body.schema))


@door("POST", "/api/ops/reset", "ops", refusals=("key_reused",))
async def reset(call: Call, body: Reset) -> Rewritten:
    """Empty a realm, and start its next generation.

    Its items die, its pending grants close and its own currencies go to zero. The save goes to history.
    """
    digest = keys.digest_of("reset")
    async with facade.locked(call) as tx:
        if first := await keys.recall(tx, "ops", body.request_id, digest, Rewritten):
            return Rewritten(first.ver, first.generation, replayed=True)
        return await _done(tx, body, digest, await operations.reset(tx))


async def _done(tx: facade.Locked, body: Reset, digest: bytes, head: facade.Head) -> Rewritten:
    answer = Rewritten(head.ver, head.generation)
    await keys.remember(tx, "ops", body.request_id, digest, answer)
    return answer


DOORS = [list_history, read_version, roll_back, restore_upload, reset]
