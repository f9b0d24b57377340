from datetime import datetime
from typing import Annotated

from msgspec import Meta, Raw, Struct, structs
from xxhash import xxh3_128_digest

from grantlane.base.offload import offload
from grantlane.config.model import MAX_INTEGER
from grantlane.core import facade
from grantlane.core.facade import keys, past
from grantlane.core.save import operations, queries, rewind
from grantlane.core.save.progress import summary
from grantlane.core.save.rewind import Source, Which
from grantlane.core.save.uploads import read_document
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Count, JsonObject, Key


class Version(Struct):
    """`why` is `timed`, `refused`, `pin`, what replaced it, such as `rollback`, or why a client set it aside.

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


class WholeVersion(Struct):
    """A row of history, with its save. From the journal, `why` is `journal`, and `id` and `kept_at` are null."""

    id: int | None
    ver: int
    saved_at: datetime
    kept_at: datetime | None
    why: str
    bytes: int
    summary: JsonObject
    pin: str | None
    schema: int
    data: JsonObject


class JournalPage(Struct):
    before: Count = MAX_INTEGER
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class JournalVersion(Struct):
    """`bytes` is 0 where the realm was empty, as after a reset."""

    ver: int
    saved_at: datetime
    bytes: int


class Journal(Struct):
    versions: list[JournalVersion]
    more: bool


class History(Struct):
    versions: list[Version]


class Reset(Struct, forbid_unknown_fields=True):
    request_id: Key


class Rollback(Which, kw_only=True, forbid_unknown_fields=True):
    request_id: Key


class Restore(Reset, kw_only=True):
    schema: Count = 0


class UploadedSave(Restore, kw_only=True):
    data: JsonObject


class Rewritten(Struct):
    ver: int
    generation: int
    replayed: bool = False


class RolledBack(Rewritten):
    """`took` is null only in the replay of a request that an older release answered."""

    took: Source | None = None


@door("GET", "/api/ops/history", "ops")
async def list_history(call: Call) -> History:
    """The kept versions of a realm's save, newest first."""
    rows = await call.db.fetch(queries.LIST_VERSIONS, call.account, call.realm)
    return History([Version(**{**row, "summary": Raw(row["summary"])}) for row in rows])


@door("GET", "/api/ops/journal", "ops")
async def list_journal(call: Call, query: JournalPage) -> Journal:
    """Every version that can still be had by its `ver`, newest first."""
    await rewind.ensure_journal(call)
    rows = await past.listed(call, query.before, query.limit + 1)
    versions = [JournalVersion(row["ver"], row["at"], row["size"]) for row in rows]
    return Journal(versions[: query.limit], len(versions) > query.limit)


@door("GET", "/api/ops/version", "ops")
async def read_version(call: Call, query: Which) -> WholeVersion:
    """One version, with its save byte for byte. Give exactly one of `id`, `ver` and `at`."""
    found = await rewind.find(call, query)
    text, source, document = found.save(), found.source, found.document
    if document is None:
        row = await call.db.one(queries.SHOW_VERSION, call.account, call.realm, source.id)
        if row is None:
            raise rewind.no_such_copy(source.id)
        return WholeVersion(**{**row, "summary": Raw(row["summary"])}, data=Raw(text))
    return WholeVersion(
        **structs.asdict(source),
        kept_at=None,
        why="journal",
        bytes=len(text),
        summary=await facade.compute(call, len(text), lambda: summary(document, call.game.save.summary)),
        pin=None,
        schema=found.schema,
        data=Raw(text),
    )


@door("POST", "/api/ops/rollback", "ops", refusals=("key_reused",))
async def roll_back(call: Call, body: Rollback) -> RolledBack:
    """Make an earlier version the save, under a new `ver`. Give exactly one of `id`, `ver` and `at`.

    Dead items stay dead, the ledger stays as it is, and grants that the version had not acked are offered again.
    """
    digest = keys.digest_of("rollback", body.content())
    async with facade.locked(call) as tx:
        if first := await keys.first_answer(tx, "ops", body.request_id, digest, RolledBack):
            return structs.replace(first, replayed=True)
        found = await rewind.find(tx, body)
        head = await operations.replace(tx, "rollback", found.save(), found.schema)
        answer = RolledBack(head.ver, head.generation, took=found.source)
        tx.outcome = {"ver": found.source.ver, "saved_at": found.source.saved_at}
        await keys.remember(tx, "ops", body.request_id, digest, answer)
        return answer


@door("POST", "/api/ops/restore", "ops", refusals=("key_reused",), upload=UploadedSave)
async def restore_upload(call: Call, upload: bytes) -> Rewritten:
    """Make an uploaded save the realm's, as a rollback does with a kept one."""
    body, document = await read_document(call, upload, Restore)
    text = await offload(document.size, document.text)
    digest = keys.digest_of("restore", body.schema, xxh3_128_digest(text))
    async with facade.locked(call) as tx:
        if first := await keys.first_answer(tx, "ops", body.request_id, digest, Rewritten):
            return Rewritten(first.ver, first.generation, replayed=True)
        return await _done(tx, body, digest, await operations.replace(tx, "restore", text, body.schema))


@door("POST", "/api/ops/reset", "ops", refusals=("key_reused",))
async def reset(call: Call, body: Reset) -> Rewritten:
    """Empty a realm, and start its next generation.

    Its items die, its pending grants close and its own currencies go to zero. The save goes to history.
    """
    digest = keys.digest_of("reset")
    async with facade.locked(call) as tx:
        if first := await keys.first_answer(tx, "ops", body.request_id, digest, Rewritten):
            return Rewritten(first.ver, first.generation, replayed=True)
        return await _done(tx, body, digest, await operations.reset(tx))


async def _done(tx: facade.Locked, body: Reset, digest: bytes, head: facade.Head) -> Rewritten:
    answer = Rewritten(head.ver, head.generation)
    await keys.remember(tx, "ops", body.request_id, digest, answer)
    return answer


DOORS = [list_history, list_journal, read_version, roll_back, restore_upload, reset]
