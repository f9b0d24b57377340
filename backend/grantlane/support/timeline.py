"""What happened in a realm, merged from the tables that each hold a part of it."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from asyncpg import Record
from msgspec import Meta, Raw, Struct

from grantlane import facade
from grantlane.battle import fight
from grantlane.call import Call
from grantlane.db.query import Query
from grantlane.facade import Head
from grantlane.support import queries
from grantlane.web import cursors
from grantlane.web.door import door
from grantlane.web.fields import Count, Key

# Of a grant's items, its removes, or an ack's `also`.
_LISTED = 20

_Kind = Literal["battle", "grant", "revoke", "ledger", "version", "ack", "tomb", "flag"]
_LATEST = datetime(9999, 1, 1, tzinfo=UTC)
_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


class WhichEvents(Struct):
    uid: Key | None = None
    cursor: cursors.Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 50


class Event(Struct):
    at: datetime
    kind: _Kind
    detail: dict[str, Any]


class Timeline(Struct):
    """Unless `next` is null, ask again with it as `cursor`."""

    events: list[Event]
    next: str | None


class _Place(NamedTuple):
    at: Annotated[datetime, Meta(tz=True)]
    rank: Annotated[int, Meta(ge=0, le=100)]
    number: Count
    name: cursors.Text


class _Named(Struct):
    uid: str
    id: str | None = None


@door("GET", "/api/ops/timeline", "ops")
async def timeline(call: Call, query: WhichEvents) -> Timeline:
    """A realm's battles, grants, ack, tombs, ledger rows, kept versions and flags, newest first.

    When a grant was acked is not stored. Each grant has its `state`, and the one `ack` event is the stored save's.
    """
    at, *rest = _Place(_LATEST, 0, 0, "") if query.cursor is None else cursors.read(query.cursor, _Place)
    page = (call.account, call.realm, min(max(at, _EARLIEST), _LATEST), *rest, query.limit + 1, query.uid)
    head = await facade.read_head(call) or Head()
    sources: dict[Query, Callable[[Record], Event]] = {
        queries.BATTLE_EVENTS: _battle,
        queries.GRANT_EVENTS: lambda row: _grant(row, _state(row, head, call.now)),
        queries.REVOKE_EVENTS: lambda row: _event("revoke", row, seq=row["number"], gid=row["name"]),
        queries.LEDGER_EVENTS: lambda row: _event(
            "ledger", row, "currency", "amount", "balance", "source", gid=row["name"]
        ),
        queries.VERSION_EVENTS: lambda row: _event(
            "version", row, "ver", id=row["number"], why=row["name"], summary=Raw(row["summary"])
        ),
        queries.ACK_EVENTS: lambda row: _event(
            "ack", row, ver=row["number"], through=row["ack_through"], also=row["ack_also"][:_LISTED]
        ),
        queries.TOMB_EVENTS: _tomb,
        queries.FLAG_EVENTS: lambda row: _event("flag", row, "note", flag=row["name"]),
    }
    found = [(row, show) for source, show in sources.items() for row in await call.db.fetch(source, *page)]
    found.sort(key=lambda each: _place(each[0]), reverse=True)
    following = cursors.write(_place(found[query.limit - 1][0])) if len(found) > query.limit else None
    return Timeline([show(row) for row, show in found[: query.limit]], following)


def _place(row: Record) -> _Place:
    return _Place(row["at"], row["rank"], row["number"], row["name"])


def _event(kind: _Kind, row: Record, *columns: str, **detail: object) -> Event:
    return Event(row["at"], kind, detail | {column: row[column] for column in columns})


def _battle(row: Record) -> Event:
    outcome = msgspec.json.decode(row["answer"], type=fight.Outcome)
    return _event("battle", row, event_id=row["name"], credited=outcome.credited, reason=outcome.reason)


def _grant(row: Record, state: str) -> Event:
    items = msgspec.json.decode(row["items"], type=list[_Named])
    detail = {
        "seq": row["number"],
        "gid": row["name"],
        "source": row["source"],
        "state": state,
        "items": items[:_LISTED],
        "removes": row["removes"][:_LISTED],
        "unlisted": sum(max(len(each) - _LISTED, 0) for each in (items, row["removes"])),
        "currency": Raw(row["currency"]),
    }
    if row["source"] == fight.SOURCE:
        battle = {"event_id": row["name"].removeprefix("drop:"), "credited": True, "reason": None}
        return Event(row["at"], "battle", battle | detail)
    return Event(row["at"], "grant", detail)


def _state(grant: Record, head: Head, now: datetime) -> str:
    if grant["revoked_at"]:
        return "revoked"
    if grant["number"] <= head.closed_through:
        return "closed"
    if not head.awaits(grant["number"]):
        return "acked"
    return "expired" if grant["expires_at"] and grant["expires_at"] <= now else "pending"


def _tomb(row: Record) -> Event:
    item = msgspec.json.decode(row["item"], type=_Named)
    return _event("tomb", row, "reason", "dead", "place", uid=row["name"], id=item.id)


DOORS = [timeline]
