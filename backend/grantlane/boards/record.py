"""Turn facts into entries."""

from decimal import Decimal

from grantlane import facts
from grantlane.boards import ladder, queries, rules, scores
from grantlane.boards.ladder import Ladder
from grantlane.boards.rules import Tally
from grantlane.call import Call
from grantlane.db.query import Query
from grantlane.db.session import weigh
from grantlane.document.pointer import spell
from grantlane.facade import Locked


async def listen(tx: Locked, fact: facts.Fact) -> None:
    match fact:
        case facts.Won(encounter):
            for name, board in tx.game.boards.items():
                if encounter in board.battles:
                    await score(tx, ladder.current(tx, name), scores.of(board.battles[encounter]))
        case facts.Changed(values, reread):
            for name, board in tx.game.boards.items():
                # An old value was not reached in this period.
                if board.path in reread and board.period != ladder.ALL:
                    continue
                if board.path and (value := values.get(board.path)) is not None and bytes(value) != b"null":
                    if (amount := scores.read(value)) is None:
                        tx.flag("score_unusable", f"{spell(board.path)} is no score, for the board {name}")
                    elif rules.admits(board, amount):
                        await score(tx, ladder.current(tx, name), amount)
        case facts.Rated(rated_on, rating):
            for name, board in tx.game.boards.items():
                if board.rating == rated_on:
                    await score(tx, ladder.current(tx, name), Decimal(rating))
        case facts.Banned(is_banned):
            await write(tx, queries.HIDE, tx.account, is_banned)
        case facts.Erasing():
            await write(tx, queries.ERASE, tx.account)
            await tx.db.run(queries.FORGET_WINNER, tx.account)
        case facts.BroughtBack():
            await tx.db.fetch(queries.ANNOUNCE, tx.account)


async def score(tx: Locked, on: Ladder, amount: Decimal) -> Tally | None:
    """Returns the entry as it now is. One that did not move is not written."""
    row = await tx.db.one(queries.BEFORE_SCORING, *on.id, tx.account, tx.now)
    assert row is not None
    hidden = row["is_banned"]
    if row["hidden"] and not hidden:  # the ban has run out
        await write(tx, queries.HIDE, tx.account, False)
    old = None if row["key"] is None else Tally(Decimal(row["value"]), row["count"])
    new = rules.fold(on.board, old, amount, tx.now)
    if new is not None and new != old:
        start = scores.sortable(rules.standing(on.board, new), ascending=on.board.ascending)
        # A player whose score stands keeps their place among equals.
        kept = row["key"] if old and row["key"].startswith(start) else None
        copied = None if row["hidden"] and hidden else row["key"]
        # Support's score says nothing of where the player plays.
        entry = (str(new.value), new.times, (tx.actor and row["realm"]) or tx.realm, tx.now)
        await write(tx, queries.STORE, *on.id, tx.account, hidden, kept, start, copied, *entry)
    return new


async def write(call: Call, query: Query, *arguments: object) -> int:
    """Run one of the journalled statements, and return how many entries it wrote."""
    [(entries, changes)] = await call.db.fetch(query, *arguments)
    call.db.charge("board_entries", entries, weigh(arguments))
    call.db.charge("board_changes", changes, weigh(arguments))
    return int(entries)
