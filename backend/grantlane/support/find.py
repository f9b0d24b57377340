"""Find a player, by something that the player can tell support."""

import json
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Raw, Struct

from grantlane import facade
from grantlane.accounts import logins
from grantlane.call import NOBODY, Call
from grantlane.errors import Refusal
from grantlane.facade.queries import LIST_REALMS
from grantlane.save.progress import summary
from grantlane.support import queries
from grantlane.web import cursors
from grantlane.web.door import door
from grantlane.web.fields import SECRET, JsonObject

# Summaries are inside compressed saves, so no index holds them. A page of the scan ends at the first of these.
SCAN_REALMS = 500
_SCAN_BYTES = 256_000_000
_SCAN_MATCHES = 50


class Search(Struct, forbid_unknown_fields=True):
    by: Literal["account", "device", "email", "steam", "jwt", "payment", "summary"]
    value: Annotated[str, Meta(min_length=1, max_length=256, pattern=r"^[^\x00]*$"), SECRET]
    cursor: cursors.Cursor | None = None


class FoundRealm(Struct):
    realm: str
    ver: int
    saved_at: datetime | None
    summary: JsonObject


class FoundPlayer(Struct):
    account_id: UUID
    created_at: datetime
    realms: list[FoundRealm]


class FoundPlayers(Struct):
    """Unless `next` is null, ask again with it as `cursor`, even if this page found nobody."""

    players: list[FoundPlayer]
    next: str | None = None


@door("POST", "/api/ops/find", "ops_all", reads=True)
async def find_player(call: Call, body: Search) -> FoundPlayers:
    """Find players by account id, login, payment id, or a value in the current save's summary.

    It writes nothing. It is a POST because a device id is a secret, and URLs get logged.
    """
    if body.by == "summary":
        return await _scan(call, body.value.casefold(), body.cursor)
    account = await _account(call, body)
    if account is None:
        return FoundPlayers([])
    rows = await call.db.fetch(LIST_REALMS, account)
    return FoundPlayers(
        await _players(call, {account: [(await _look(call, account, row["realm"]))[0] for row in rows]})
    )


async def _account(call: Call, search: Search) -> UUID | None:
    if search.by == "account":
        try:
            return UUID(search.value)
        except ValueError:
            raise Refusal("bad_request", "an account id is a UUID") from None
    if search.by == "payment":
        payer: UUID | None = await call.db.value(queries.PAYER, search.value)
        return payer
    return await logins.find(call, search.by, search.value)


async def _scan(call: Call, wanted: str, cursor: str | None) -> FoundPlayers:
    if not call.game.save.summary:
        raise Refusal("bad_request", "the game has no `summary` under [save] to search")
    start = (NOBODY, "") if cursor is None else cursors.read(cursor, tuple[UUID, cursors.Text])
    rows = await call.db.fetch(queries.SAVES_AFTER, *start, SCAN_REALMS + 1)
    found: dict[UUID, list[FoundRealm]] = {}
    looked = weight = 0
    while looked < min(len(rows), SCAN_REALMS) and weight < _SCAN_BYTES and len(found) < _SCAN_MATCHES:
        account, name = rows[looked]
        realm, size = await _look(call, account, name)
        looked, weight = looked + 1, weight + size
        if _matches(realm.summary, wanted):
            found.setdefault(account, []).append(realm)
    following = cursors.write(tuple(rows[looked - 1])) if looked < len(rows) else None
    return FoundPlayers(await _players(call, found), following)


def _matches(brief: Raw, wanted: str) -> bool:
    """Part of a string, or all of a number. Only the standard decoder takes a name cut in mid-emoji."""
    values = json.loads(bytes(brief), parse_int=str.encode, parse_float=str.encode).values()
    return any(
        wanted in each.casefold() if isinstance(each, str) else each == wanted.encode() for each in values
    )


async def _look(call: Call, account: UUID, realm: str) -> tuple[FoundRealm, int]:
    """Also gives the save's size. As a rule, only the parts that hold the summary are read."""
    theirs, paths = replace(call, account=account, realm=realm, flags={}), call.game.save.summary
    head, size, brief = await facade.look(theirs, paths, lambda document: summary(document, paths))
    return FoundRealm(realm, head.ver, head.saved_at, brief), size


async def _players(call: Call, found: dict[UUID, list[FoundRealm]]) -> list[FoundPlayer]:
    return [
        FoundPlayer(account, made_at, realms)
        for account, realms in found.items()
        if (made_at := await call.db.value(queries.ACCOUNT_MADE_AT, account))
    ]


DOORS = [find_player]
