"""A score that a client or an operator sends. Its key makes it count once."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta, Raw, Struct
from msgspec.structs import replace

from grantlane.base.document.text import shield
from grantlane.base.errors import Refusal
from grantlane.core.facade import Locked, keys
from grantlane.features.boards import record, rules, scores
from grantlane.features.boards.ladder import Ladder

Score = Annotated[Raw, Meta(extra_json_schema={"type": ["number", "string"]})]


class Scored(Struct):
    """`score` is what the entry now shows, or null if there is still none."""

    period: str
    score: str | None
    replayed: bool = False


def amount_in(score: Raw, on: Ladder) -> Decimal:
    amount = scores.read(Raw(shield(bytes(score))))
    if amount is None:
        raise Refusal("bad_request", '`score` must be a finite number, or a string such as "1.5e400"')
    if on.board.kind == "heat" and amount < 0:
        raise Refusal("bad_request", "heat cannot be taken away, so `score` must be 0 or more")
    return amount


async def replay(tx: Locked, kind: str, key: str, on: Ladder, amount: Decimal) -> Scored | None:
    first = await keys.first_answer(tx, kind, key, _digest(on, amount), Scored)
    return replace(first, replayed=True) if first else None


async def count(tx: Locked, kind: str, key: str, on: Ladder, amount: Decimal) -> Scored:
    tally = await record.score(tx, on, amount)
    scored = Scored(on.period, rules.shown(on.board, tally, tx.now) if tally else None)
    await keys.remember(tx, kind, key, _digest(on, amount), scored)
    return scored


def _digest(on: Ladder, amount: Decimal) -> bytes:
    return keys.digest_of("score", on.name, scores.spell(amount))
