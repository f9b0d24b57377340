"""A ladder is one period of one board: the set of entries that are ranked together."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated

from msgspec import Meta

from grantlane.base.errors import Refusal
from grantlane.base.heat import EPOCH
from grantlane.config import periods
from grantlane.config.model import Season
from grantlane.features.boards import scores
from grantlane.features.boards.section import Board, BoardList
from grantlane.platform.call import Call

ALL = "all"
# "previous", or any day of the period.
Which = Annotated[str, Meta(pattern=r"^(current|previous|all|[0-9]{4}-[0-9]{2}-[0-9]{2})(?!\n)$")]


@dataclass(frozen=True)
class Ladder:
    name: str
    board: Board
    season: Season
    first_day: date

    @property
    def id(self) -> tuple[str, str]:
        """The columns `board` and `period`."""
        return stored_as(self.name, self.board, self.season), self.period

    @property
    def period(self) -> str:
        return ALL if self.board.period == ALL else self.first_day.isoformat()

    @property
    def ends_at(self) -> datetime:
        return periods.end(self.board.period, self.season, self.first_day)

    def on(self, day: date) -> "Ladder":
        return Ladder(
            self.name, self.board, self.season, periods.first_day(self.board.period, self.season, day)
        )

    def before(self, count: int = 1) -> "Ladder":
        ladder = self
        while count and ladder.first_day.year > 1900:
            ladder, count = ladder.on(ladder.first_day - timedelta(days=1)), count - 1
        return ladder


def stored_as(name: str, board: Board, season: Season) -> str:
    """The name, and all that gives a stored key its meaning. So a changed board never misreads old entries."""
    words = [name, board.period, board.kind, "up" if board.ascending else "down"]
    if board.period == "season":
        words += [str(season.days), str(season.start.toordinal() % season.days)]
    if board.kind == "average":
        words += [scores.spell(scores.of(each)) for each in (board.prior, board.weight)]
    if board.kind == "heat":
        words += [scores.spell(scores.of(board.half_life_days)), EPOCH.date().isoformat()]
    return " ".join(words)


def name_in(stored: str) -> str:
    return stored.partition(" ")[0]


def current(call: Call, name: str) -> Ladder:
    if name not in call.game[BoardList].by_name:
        raise Refusal("not_found", f"the game has no board {name!r}")
    return Ladder(name, call.game[BoardList].by_name[name], call.game.season, date.min).on(call.now.date())


def chosen(call: Call, name: str, which: str) -> Ladder:
    now = current(call, name)
    if which in ("current", now.period):
        return now
    if now.period != ALL and which == "previous":
        return now.before()
    try:
        day = date.fromisoformat(which)
    except ValueError:
        day = date.max
    if not now.before(now.board.keep).first_day <= day < now.ends_at.date():
        raise Refusal("not_found", f"the board {name} has no period {which}, or no longer keeps it")
    return now.on(day)


def of_row(call: Call, stored: str, period: str) -> Ladder | None:
    """None if game.toml no longer declares the board that a row was written for."""
    name = name_in(stored)
    if (
        name not in call.game[BoardList].by_name
        or stored_as(name, call.game[BoardList].by_name[name], call.game.season) != stored
    ):
        return None
    day = date.min if period == ALL else date.fromisoformat(period)
    return Ladder(name, call.game[BoardList].by_name[name], call.game.season, day)
