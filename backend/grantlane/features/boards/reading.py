"""Pages and ranks. A page is a range of the index; only a rank counts anything."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Annotated
from uuid import UUID

from asyncpg import Record
from msgspec import Meta, Struct

from grantlane.config.model import Span
from grantlane.core import names
from grantlane.features.boards import copies, ladder, queries, rules
from grantlane.features.boards.ladder import ALL, Ladder
from grantlane.features.boards.section import BoardKind, BoardList
from grantlane.platform.call import Call
from grantlane.platform.web import cursors
from grantlane.platform.web.fields import Count

Size = Annotated[int, Meta(ge=1, le=100)]


class InPeriod(Struct):
    """`period` is "current", "previous", or any day of the period."""

    period: ladder.Which = "current"


class Paged(InPeriod):
    limit: Size = 10
    cursor: cursors.Cursor | None = None


class Entry(Struct):
    """`score` is a string, since it can be past 1e308. `at` is when it last moved."""

    rank: int
    account_id: UUID
    name: str | None
    score: str
    at: datetime


class Page(Struct):
    """`ends_at` is null for all time. While `next` is a string, ask again with it as `cursor`."""

    period: str
    ends_at: datetime | None
    entries: list[Entry]
    next: str | None


class Standing(Struct):
    """`me` is null, and `entries` empty, for a player who is not on the board."""

    period: str
    ends_at: datetime | None
    total: int
    me: Entry | None
    entries: list[Entry]


class About(Struct):
    """`span` is game.toml's `period`. `prizes` has the last place that gets each."""

    kind: BoardKind
    ascending: bool
    span: Span
    period: str
    ends_at: datetime | None
    client: bool
    prizes: list[int]


class Boards(Struct):
    boards: dict[str, About]


def boards(call: Call) -> Boards:
    listed = {}
    for name, board in call.game[BoardList].by_name.items():
        now, prizes = ladder.current(call, name), [prize.top for prize in board.rewards]
        listed[name] = About(
            board.kind, board.ascending, board.period, now.period, _end(now), board.client, prizes
        )
    return Boards(listed)


async def page(call: Call, name: str, query: Paged) -> Page:
    """A cursor holds its period, so that paging goes on across a turn."""
    period, rank, after = query.period, 0, b""
    if query.cursor is not None:
        period, rank, after = cursors.read(query.cursor, tuple[ladder.Which, Count, bytes])
    on = ladder.chosen(call, name, period)
    rows = await call.db.fetch(queries.PAGE, *on.id, after, query.limit + 1)
    found, beyond = rows[: query.limit], rows[query.limit :]
    following = cursors.write((on.period, rank + len(found), found[-1]["key"])) if beyond else None
    return Page(on.period, _end(on), await _entries(call, on, found, rank + 1), following)


async def standing(call: Call, on: Ladder, size: int) -> Standing:
    """`size` entries with the player in the middle, or as near to it as the board's ends allow."""
    mine = await call.db.one(queries.MINE, *on.id, call.account)
    key = mine["key"] if mine and not mine["hidden"] else b""
    counted = await copies.count(call, on.id, key) or await call.db.one(queries.COUNT, *on.id, key)
    assert counted is not None
    ahead, total = counted
    if not (mine and key):
        return Standing(on.period, _end(on), total, None, [])
    near = await call.db.fetch(queries.AROUND, *on.id, key, size - 1) if size > 1 else []
    # The player's own score may have moved since.
    others = [row for row in near if row["account_id"] != call.account]
    rows = sorted([mine, *others], key=lambda row: row["key"])
    place = rows.index(mine)
    start = max(min(place - size // 2, len(rows) - size), 0)
    # Scores move between these reads. No rank may fall below 1 for that.
    first = max(ahead, place) - (place - start) + 1
    entries = await _entries(call, on, rows[start : start + size], first)
    return Standing(on.period, _end(on), max(total, entries[-1].rank), entries[place - start], entries)


def score_in(call: Call, on: Ladder, row: Record) -> str:
    """Heat stands still once its period has ended."""
    return rules.shown(on.board, rules.Tally(Decimal(row["value"]), row["count"]), min(call.now, on.ends_at))


async def _entries(call: Call, on: Ladder, rows: Sequence[Record], first: int) -> list[Entry]:
    named = await names.of(call, [row["account_id"] for row in rows])
    return [
        Entry(rank, row["account_id"], named[row["account_id"]], score_in(call, on, row), row["at"])
        for rank, row in enumerate(rows, first)
    ]


def _end(on: Ladder) -> datetime | None:
    return None if on.period == ALL else on.ends_at
