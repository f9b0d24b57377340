"""What an event does to an entry, for each kind of board."""

from datetime import datetime
from decimal import Context, Decimal, localcontext
from typing import NamedTuple

from grantlane.base.heat import WIDE, Decay
from grantlane.features.boards import scores
from grantlane.features.boards.section import Board, Prize

_AVERAGE = Context(prec=12, Emin=WIDE.Emin, Emax=WIDE.Emax)


class Tally(NamedTuple):
    # The score itself, the sum of an average, or a heat key.
    value: Decimal
    # How many scores an average has had.
    times: int = 0


def admits(board: Board, amount: Decimal) -> bool:
    """Whether a save or a client may score this."""
    return (board.least is None or amount >= scores.of(board.least)) and (
        board.most is None or amount <= scores.of(board.most)
    )


def fold(board: Board, old: Tally | None, amount: Decimal, now: datetime) -> Tally | None:
    """None is no entry."""
    if board.kind == "heat":
        key = old.value if old else None
        return Tally(Decay(board.half_life_days).add(key, amount, now)) if amount > 0 else old
    if board.kind == "average":
        return Tally(WIDE.add(old.value, amount), old.times + 1) if old else Tally(amount, 1)
    if old is None or board.kind == "latest":
        return Tally(amount)
    if board.kind == "sum":
        return Tally(WIDE.add(old.value, amount))
    return Tally((min if board.ascending else max)(old.value, amount))


def standing(board: Board, tally: Tally) -> Decimal:
    """What the board is ordered by."""
    if board.kind != "average":
        return tally.value
    with localcontext(WIDE):
        weight = scores.of(board.weight)
        return _AVERAGE.divide(weight * scores.of(board.prior) + tally.value, weight + tally.times)


def shown(board: Board, tally: Tally, at: datetime) -> str:
    if board.kind == "heat":
        return scores.spell(Decay(board.half_life_days).value(tally.value, at))
    return scores.spell(standing(board, tally))


def prize_for(board: Board, place: int) -> Prize | None:
    return next((prize for prize in board.rewards if place <= prize.top), None)
