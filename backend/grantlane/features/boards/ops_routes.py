"""What support can see of the boards, and do to them."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from grantlane.core import facade
from grantlane.core.facade import keys
from grantlane.features.boards import ladder, queries, reading, record, submit
from grantlane.features.boards.reading import Boards, Page, Paged
from grantlane.features.boards.submit import Score, Scored
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Key, Name

# Retention keeps an operator's keys for ever.
_KIND = "ops"


class OfBoard(Paged, kw_only=True):
    board: Name


class Scoring(Struct, forbid_unknown_fields=True):
    request_id: Key
    board: Name
    score: Score


class Removal(Struct, forbid_unknown_fields=True):
    request_id: Key
    board: Name
    period: ladder.Which = "current"


class Removed(Struct):
    """`removed` is false if there was no such entry."""

    removed: bool
    replayed: bool = False


class OwnEntry(Struct):
    """It is `hidden` while the account is banned."""

    board: str
    period: str
    score: str
    at: datetime
    hidden: bool


class OwnEntries(Struct):
    entries: list[OwnEntry]


@door("GET", "/api/ops/boards", "ops_all")
async def list_boards_for_ops(call: Call) -> Boards:
    """The game's boards."""
    return reading.boards(call)


@door("GET", "/api/ops/board", "ops_all", refusals=("not_found",))
async def read_board_for_ops(call: Call, query: OfBoard) -> Page:
    """A page of one board, as players see it."""
    return await reading.page(call, query.board, query)


@door("GET", "/api/ops/scores", "ops")
async def list_scores(call: Call) -> OwnEntries:
    """The account's entries, in every period that is kept."""
    rows = await call.db.fetch(queries.OF_ACCOUNT, call.account)
    entries = [
        OwnEntry(on.name, on.period, reading.score_in(call, on, row), row["at"], row["hidden"])
        for row in rows
        if (on := ladder.of_row(call, row["board"], row["period"]))
    ]
    return OwnEntries(sorted(entries, key=lambda entry: entry.at, reverse=True))


@door("POST", "/api/ops/scores", "ops", refusals=("key_reused",))
async def score_for_player(call: Call, body: Scoring) -> Scored:
    """Count a score on any board, in its present period. `least` and `most` do not apply."""
    on = ladder.current(call, body.board)
    amount = submit.amount_in(body.score, on)
    async with facade.locked(call) as tx:
        first = await submit.replay(tx, _KIND, body.request_id, on, amount)
        return first or await submit.count(tx, _KIND, body.request_id, on, amount)


@door("POST", "/api/ops/scores/remove", "ops", refusals=("key_reused",))
async def remove_score(call: Call, body: Removal) -> Removed:
    """Take the account off one period of a board. Its next score starts a new entry."""
    digest = keys.digest_of("remove score", body.board, body.period)
    async with facade.locked(call) as tx:
        if first := await keys.first_answer(tx, _KIND, body.request_id, digest, Removed):
            return replace(first, replayed=True)
        on = ladder.chosen(tx, body.board, body.period)
        removed = Removed(bool(await record.write(tx, queries.REMOVE, *on.id, tx.account)))
        await keys.remember(tx, _KIND, body.request_id, digest, removed)
        return removed


DOORS = [list_boards_for_ops, read_board_for_ops, list_scores, score_for_player, remove_score]
