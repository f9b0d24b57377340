"""A wishing well: throw gold in, three times a day, and something comes back."""

from datetime import timedelta
from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy import Column, DateTime, Integer, Text

from grantlane.extend import Feature, Player, Refused, Reward, Viewer, Won

WISHES_A_DAY = 3

FEATURE = Feature()

FEATURE.table(
    "own_wishes",
    Column("number", Integer, primary_key=True),
    Column("at", DateTime(timezone=True), nullable=False),
    Column("found", Text, nullable=False),
)
MINE = "own_wishes WHERE account_id = $1 AND realm = $2"


class Wish(Struct):
    gold: Annotated[int, Meta(ge=1, le=100)]


class Well(Struct):
    left: int
    # In the last week, newest first.
    found: list[str]


@FEATURE.get
async def well(player: Viewer) -> Well:
    """How many wishes are left today, and what earlier ones brought."""
    rows = await player.fetch(
        f"SELECT at, found FROM {MINE} ORDER BY number DESC", player.account, player.realm
    )
    today = [row for row in rows if row["at"].date() == player.now.date()]
    return Well(WISHES_A_DAY - len(today), [row["found"] for row in rows])


@FEATURE.post
async def wish(player: Player, args: Wish) -> str:
    """Each gold coin is one chance in a hundred of the ring."""
    level = await player.read("/level")
    if not isinstance(level, int | float) or level < 2:
        raise Refused("too_young", "the well opens at level 2")
    if (await well(player)).left <= 0:
        raise Refused("dry", "the well is dry until tomorrow")
    await player.charge({"gold": args.gold})
    found = "ring" if player.dice.randrange(100) < args.gold else "pebble"
    player.give(Reward(items=[found]))
    await player.execute(
        "INSERT INTO own_wishes (account_id, realm, number, at, found)"
        f" SELECT $1, $2, coalesce(max(number), 0) + 1, $3, $4 FROM {MINE}",
        player.account,
        player.realm,
        player.now,
        found,
    )
    return found


@FEATURE.on(Won)
async def frog_spits_a_coin(player: Player, won: Won) -> None:
    if won.encounter == "frog":
        player.give(Reward(currency={"gold": 1}))


@FEATURE.daily
async def forget_old_wishes(player: Player) -> None:
    week_ago = player.now - timedelta(days=7)
    await player.execute(f"DELETE FROM {MINE} AND at < $3", player.account, player.realm, week_ago)
