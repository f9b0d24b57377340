from datetime import datetime

from msgspec import Raw, Struct

from grantlane import facade
from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.facade import keys
from grantlane.save import history, queries, rewrite
from grantlane.web.door import door
from grantlane.web.fields import Count, JsonObject, Key


class Version(Struct):
    """`why` is `timed`, `refused`, or what replaced it: `force`, `shrink`, `dismantle`, `rollback` or `reset`."""

    id: int
    ver: int
    saved_at: datetime
    kept_at: datetime
    why: str
    bytes: int
    summary: JsonObject


class History(Struct):
    versions: list[Version]


class Reset(Struct, forbid_unknown_fields=True):
    request_id: Key


class Rollback(Reset):
    id: Count


class Rewritten(Struct):
    ver: int
    generation: int
    replayed: bool = False


@door("GET", "/api/ops/history", "ops")
async def list_history(call: Call) -> History:
    """The kept versions of a realm's save, newest first."""
    rows = await call.db.fetch(queries.LIST_VERSIONS, call.account, call.realm)
    return History([Version(**{**row, "summary": Raw(row["summary"])}) for row in rows])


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
            raise Refusal("not_found", f"the realm's history has no version with the id {body.id}")
        return await _done(tx, body, digest, await rewrite.replace_save(tx, "rollback", *kept))


@door("POST", "/api/ops/reset", "ops", refusals=("key_reused",))
async def reset(call: Call, body: Reset) -> Rewritten:
    """Empty a realm, and start its next generation.

    Its items die, its pending grants close and its own currencies go to zero. The save goes to history.
    """
    digest = keys.digest_of("reset")
    async with facade.locked(call) as tx:
        if first := await keys.recall(tx, "ops", body.request_id, digest, Rewritten):
            return Rewritten(first.ver, first.generation, replayed=True)
        return await _done(tx, body, digest, await rewrite.reset(tx))


async def _done(tx: facade.Locked, body: Reset, digest: bytes, head: facade.Head) -> Rewritten:
    answer = Rewritten(head.ver, head.generation)
    await keys.remember(tx, "ops", body.request_id, digest, answer)
    return answer


DOORS = [list_history, roll_back, reset]
