"""[season], [boards] and [tiles]."""

import re
import sys
from collections.abc import Collection
from datetime import date

from grantlane.config import bounds
from grantlane.config.mistakes import show, suggest
from grantlane.config.model import MAX_INTEGER, NAME_PATTERN, Board, BoardKind, Prize, Season, Span, Tiles
from grantlane.config.node import Node
from grantlane.config.paths import read_path
from grantlane.config.read_economy import GIVES, Stores, read_something

_KINDS: tuple[BoardKind, ...] = ("best", "latest", "sum", "average", "heat")
_SPANS: tuple[Span, ...] = ("day", "week", "month", "season", "all")
# The keys that only some kinds take.
_ONLY = {
    "order": ("best", "latest", "sum", "average"),
    "path": ("best", "latest"),
    "rating": ("best", "latest"),
    "prior": ("average",),
    "weight": ("average",),
    "half_life_days": ("heat",),
}
_HUGE = sys.float_info.max


def read_season(node: Node) -> Season:
    node.allow("start", "days")
    start = node["start"].value
    # `type`, since a datetime is a date too.
    if not (type(start) is date and 1970 <= start.year <= 3000):
        node["start"].expect("a day with no quotes and no time, such as 2026-01-05")
        start = Season.start
    return Season(start, node["days"].integer(Season.days, 1, 3650))


def read_board(node: Node, encounters: Collection[str], ladders: Collection[str], stores: Stores) -> Board:
    node.allow("kind", "period", "keep", "battles", "client", "least", "most", "rewards", *_ONLY)
    node.require(kind='one of "best", "latest", "sum", "average" and "heat"')
    if node.key.endswith(('."."', '.".."')):
        node.refuse("this name cannot be part of a URL")
    kind = node["kind"].word(_KINDS)
    for key, kinds in _ONLY.items():
        if kind and kind not in kinds and node[key].given:
            node[key].refuse(f"is for the kinds {', '.join(kinds)}, and not for {kind}")
    if kind == "average":
        node.require(
            prior="the score that a newcomer is taken to have", weight="how many scores it counts as"
        )
    least, most = (
        node[key].number(0, -_HUGE, _HUGE) if node[key].given else None for key in ("least", "most")
    )
    if least is not None and most is not None and least > most:
        node["most"].refuse(f"{most} is less than least ({least}), so nothing could be scored")
    period = node["period"].word(_SPANS) or Board.period
    for key in ("keep", "rewards"):
        if node[key].given and node["period"].value in (None, "all"):
            node[key].refuse('needs a period that ends, such as period = "week"')
    if (rating := node["rating"].text()) and rating not in ladders:
        node["rating"].refuse(
            f"{show(rating)} is neither a queue of [pvp] nor the [arena]{suggest(rating, ladders)}"
        )
    return Board(
        kind=kind or "best",
        ascending=node["order"].word(("descending", "ascending")) == "ascending",
        period=period,
        keep=node["keep"].integer(Board.keep, 1, bounds.PERIODS_KEPT),
        battles=_read_battles(node["battles"], encounters, 0 if kind == "heat" else -_HUGE),
        path=read_path(node["path"], single=True),
        client=node["client"].flag(Board.client),
        rating=rating,
        least=least,
        most=most,
        prior=node["prior"].number(Board.prior, -_HUGE, _HUGE),
        weight=node["weight"].number(Board.weight, 0, MAX_INTEGER),
        half_life_days=_read_half_life(node),
        rewards=_read_prizes(node["rewards"], stores),
    )


def _read_battles(node: Node, encounters: Collection[str], lowest: float) -> dict[str, int | float]:
    if node.value is True:
        return dict.fromkeys(encounters, 1)
    if isinstance(node.value, dict):
        listed = [(name, member, member.number(1, lowest, _HUGE)) for name, member in node.members()]
    else:
        wanted = "true, a list of encounters, or a table of what each scores"
        listed = [(name, each, 1) for each in node.elements(wanted=wanted) if (name := each.text())]
    for name, member, _ in listed:
        if name not in encounters:
            member.refuse(f"there is no encounter {show(name)}{suggest(name, encounters)}")
    return {name: amount for name, _, amount in listed}


def _read_half_life(node: Node) -> int | float:
    return node["half_life_days"].number(Tiles.half_life_days, 0.001, 36_500)


def _read_prizes(node: Node, stores: Stores) -> tuple[Prize, ...]:
    prizes: dict[int, Prize] = {}
    for entry in node.elements(bounds.PRIZES, f"a list of prizes, each headed [[{node.key}]]"):
        before = len(node.mistakes)
        entry.allow("top", *GIVES)
        gives = read_something(entry, stores, before)
        entry.require(top="the last place that gets this")
        if (top := entry["top"].integer(0, 1, bounds.PRIZE_PLACES)) and top in prizes:
            entry["top"].refuse(f"another prize is also for the top {top:,}")
        prizes[top] = Prize(top, gives)
    return tuple(prizes[top] for top in sorted(prizes))


def read_tiles(node: Node) -> Tiles | None:
    node.allow("count", "currency", "half_life_days", "markup", "floor", "lease_seconds")
    currency = node["currency"].text() or Tiles.currency
    if not re.match(NAME_PATTERN, currency):
        node["currency"].refuse("a name is 1 to 64 characters of A-Z, a-z, 0-9 and _ - . :")
    tiles = Tiles(
        count=node["count"].integer(Tiles.count, 1, bounds.TILES),
        currency=currency,
        half_life_days=_read_half_life(node),
        markup=node["markup"].number(Tiles.markup, 1.01, 1000),
        floor=node["floor"].integer(Tiles.floor, 1, MAX_INTEGER),
        lease_seconds=node["lease_seconds"].integer(Tiles.lease_seconds, 1, 3600),
    )
    return tiles if node.given else None
