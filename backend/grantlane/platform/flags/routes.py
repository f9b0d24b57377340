from datetime import datetime, timedelta
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct

from grantlane.platform.call import NOBODY, Call
from grantlane.platform.flags import queries
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Name, PageSize


class WhichFlags(Struct):
    kind: Name | None = None
    days: Annotated[int, Meta(ge=1, le=3650)] = 30
    limit: PageSize = 1000


class Flag(Struct):
    account_id: UUID
    realm: str
    kind: str
    note: str
    at: datetime


class Flags(Struct):
    """`kinds` counts every flag of the period, whatever `kind` and `limit` are."""

    flags: list[Flag]
    kinds: dict[str, int]


class FlagPeriod(Struct):
    days: Annotated[int, Meta(ge=1, le=90)] = 30


class FlagPoint(Struct):
    at: datetime
    kind: str
    count: int


class FlagSeries(Struct):
    """A point's `at` is the start of its UTC hour or day. A step with no flag has no point."""

    since: datetime
    until: datetime
    step: Literal["hour", "day"]
    points: list[FlagPoint]


@door("GET", "/api/ops/flags", "ops_any", aliases=("/api/backup/flags",))
async def list_flags(call: Call, query: WhichFlags) -> Flags:
    """The flags of one account or of all, newest first."""
    since = call.now - timedelta(days=query.days)
    if call.account == NOBODY:
        flags = await call.db.fetch(queries.LIST_ALL, since, query.kind, query.limit)
        kinds = await call.db.fetch(queries.KINDS_ALL, since)
    else:
        flags = await call.db.fetch(queries.LIST_OF_ACCOUNT, since, query.kind, query.limit, call.account)
        kinds = await call.db.fetch(queries.KINDS_OF_ACCOUNT, since, call.account)
    return Flags([Flag(*row) for row in flags], {row["kind"]: row["count"] for row in kinds})


@door("GET", "/api/ops/flags/series", "ops_any")
async def flag_series(call: Call, query: FlagPeriod) -> FlagSeries:
    """The flags of one account or of all, counted by kind: by the hour for up to three days, else by the day."""
    since = call.now - timedelta(days=query.days)
    series = FlagSeries(since, call.now, "hour" if query.days <= 3 else "day", [])
    if call.account == NOBODY:
        rows = await call.db.fetch(queries.SERIES_ALL, since, series.step)
    else:
        rows = await call.db.fetch(queries.SERIES_OF_ACCOUNT, since, series.step, call.account)
    series.points = [FlagPoint(*row) for row in rows]
    return series


DOORS = [list_flags, flag_series]
