"""Find an earlier version: by its id in history, by its `ver`, or by a time at which it stood."""

from datetime import UTC, datetime
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from grantlane.base.db.query import Query
from grantlane.base.document.model import Document
from grantlane.base.errors import Refusal
from grantlane.core import facade
from grantlane.core.facade import past
from grantlane.core.facade.queries import WAS_THE_SAVE
from grantlane.core.save import history, queries
from grantlane.platform.call import Call
from grantlane.platform.web.fields import Count

# A refused save never stood, and its `ver` is another save's.
_STOOD = f"account_id = $1 AND realm = $2 AND {WAS_THE_SAVE}"
_COPY_WITH = Query(f"""
    SELECT id FROM save_history LEFT JOIN save_pins p USING (account_id, realm, id)
    WHERE {_STOOD} AND ver = $3 ORDER BY p.at IS NULL, id DESC LIMIT 1
""")
_COPY_AT = Query(f"""
    SELECT id, kept_at, why = 'reset' AND kept_at <= $3 AS was_reset FROM save_history
    WHERE {_STOOD} AND saved_at <= $3 ORDER BY saved_at DESC, ver DESC, was_reset DESC, id DESC LIMIT 1
""")

_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


class Which(Struct):
    id: Count | None = None
    ver: Count | None = None
    at: Annotated[datetime, Meta(tz=True)] | None = None

    def given(self) -> int:
        return sum([each is not None for each in (self.id, self.ver, self.at)])

    def content(self) -> object:
        """For a request's digest. Stored digests have an id bare, and one instant is the same in any zone."""
        self.require_one()
        if self.at is not None:
            return "at", (self.at - _EARLIEST).total_seconds()
        return self.id if self.ver is None else ("ver", self.ver)

    def require_one(self) -> None:
        if self.given() != 1:
            raise Refusal("bad_request", "name the version by exactly one of `id`, `ver` and `at`")


class Source(Struct):
    """A version. `id` is that of the history copy that it was read from, or null if it came from the journal."""

    id: int | None
    ver: int
    saved_at: datetime


class Found(NamedTuple):
    source: Source
    schema: int
    # None where the realm was empty.
    text: bytes | None
    # Only from the journal.
    document: Document | None = None

    def save(self) -> bytes:
        if self.text is None:
            raise was_empty(self.source)
        return self.text


async def ensure_journal(call: Call) -> None:
    if await past.is_format_1(call):
        await facade.read(call)


async def find(call: Call, which: Which) -> Found:
    """What is gone or damaged is refused, and no other version is taken in its place."""
    which.require_one()
    if which.id is not None:
        return await _by_id(call, which.id)
    await ensure_journal(call)
    if which.ver is not None:
        return await _by_ver(call, which.ver)
    assert which.at is not None
    return await _by_time(call, which.at)


async def copy_with(call: Call, ver: int) -> int | None:
    """The id of history's copy of this version, by preference a pinned one."""
    number: int | None = await call.db.value(_COPY_WITH, call.account, call.realm, ver)
    return number


async def _by_id(call: Call, number: int) -> Found:
    row = await call.db.one(queries.SHOW_VERSION, call.account, call.realm, number)
    kept = await history.version(call, number)
    if row is None or kept is None:
        raise no_such_copy(number)
    text, schema = kept
    return Found(Source(number, row["ver"], row["saved_at"]), schema, text)


async def _by_ver(call: Call, ver: int) -> Found:
    version = await past.version(call, ver)
    if version is None:
        if (number := await copy_with(call, ver)) is None:
            raise Refusal(
                "not_found",
                f"neither the journal nor history has ver {ver}: it was pruned, was lost, or was never saved",
            )
        return await _by_id(call, number)
    if version.snapshot is None:
        flag_damage(call, ver)
        raise Refusal("not_found", f"ver {ver} is damaged, and cannot be read")
    document = version.snapshot.document
    text = await facade.compute(call, document.size, document.text) if document else None
    return Found(Source(None, ver, version.at), version.schema, text, document)


async def _by_time(call: Call, at: datetime) -> Found:
    # As a rule a time to come is a mistaken zone, and answering with the current save would hide that.
    if not _EARLIEST <= at <= call.now:
        raise Refusal("bad_request", f"`at` must be from 1970 up to now, which is {_spelled(call.now)}")
    if (ver := await past.ver_at(call, at)) is not None:
        return await _by_ver(call, ver)
    row = await call.db.one(_COPY_AT, call.account, call.realm, at)
    if row is None:
        raise Refusal("not_found", f"the realm keeps no save from {_spelled(at)} or earlier")
    if row["was_reset"]:
        raise Refusal(
            "not_found",
            f"the realm was reset at {_spelled(row['kept_at'])}, and keeps no save from then until "
            f"{_spelled(at)}; the save before the reset has the id {row['id']}",
        )
    return await _by_id(call, row["id"])


def flag_damage(call: Call, ver: int) -> None:
    call.flag("save_damaged", f"the journal's ver {ver} cannot be read")


def no_such_copy(number: int | None) -> Refusal:
    return Refusal("not_found", f"the realm's history has no version with the id {number}")


def was_empty(source: Source) -> Refusal:
    return Refusal(
        "not_found", f"ver {source.ver} holds no save: the realm was emptied at {_spelled(source.saved_at)}"
    )


def _spelled(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
