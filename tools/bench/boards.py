"""Submit, top ten and rank as a board grows, beside the naive query and a bare Valkey."""

import asyncio
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from itertools import islice
from random import Random
from typing import Any
from uuid import UUID

import asyncpg
from valkey.asyncio import Valkey

from grantlane.config.model import Season
from grantlane.features.boards import ladder, scores
from grantlane.features.boards.section import Board
from tools.bench import timing
from tools.bench.http import Bot
from tools.bench.rig import Rig
from tools.own_valkey import own_valkey

SIZES = (2000, 200_000, 1_000_000)
_BEST = 10**9

# The naive way keeps the facts, here two for each player, and adds them up for each read.
_TOTALS = "SELECT account_id, sum(amount) AS score FROM facts_{size} GROUP BY account_id"
_NAIVE_TOP = f"{_TOTALS} ORDER BY score DESC LIMIT 10"
_NAIVE_RANK = f"SELECT count(*) FILTER (WHERE score > {_BEST // 2}), count(*) FROM ({_TOTALS}) AS totals"


def _players(size: int) -> Iterator[tuple[UUID, int]]:
    dice = Random(1)
    return ((UUID(int=dice.getrandbits(128)), dice.randrange(_BEST)) for _ in range(size))


async def _fill(database: Any, bare: Any, size: int) -> None:
    now = datetime.now(UTC)
    for store in ("postgres", "valkey"):
        board = ladder.stored_as(f"{store}-{size}", Board("sum"), Season())
        rows = (
            (account, board, ladder.ALL, False, key + bytes(8) + account.bytes, str(score), 0, "main", now)
            for account, score in _players(size)
            for key in [scores.sortable(Decimal(score), ascending=False)]
        )
        await database.copy_records_to_table("board_entries", records=rows)
    await database.execute(f"CREATE TABLE facts_{size} (account_id uuid, amount bigint)")
    halves = ((account, score // 2) for _ in range(2) for account, score in _players(size))
    await database.copy_records_to_table(f"facts_{size}", records=halves)
    players = _players(size)
    while batch := {account.bytes: score for account, score in islice(players, 10_000)}:
        await bare.zadd(f"bare-{size}", batch | {b"me": _BEST // 2})


async def _ours(bot: Bot, store: str) -> dict[str, list[timing.Work]]:
    """The player is in the middle of each board."""
    paths = [f"/api/boards/{store.lower()}-{size}" for size in SIZES]
    for path, size in zip(paths, SIZES, strict=True):
        await bot.write(path, score=_BEST // 2)
        standing = await bot.read(f"{path}/me")
        ahead = sum(score >= _BEST // 2 for _, score in _players(size))
        if (standing["me"]["rank"], standing["total"]) != (ahead + 1, size + 1):
            raise RuntimeError(f"{path} gives a wrong rank")
    return {
        f"Submit, {store}": [partial(bot.write, path, score=1) for path in paths],
        f"Top ten, {store}": [partial(bot.read, path) for path in paths],
        f"Rank, {store}": [partial(bot.read, f"{path}/me") for path in paths],
    }


def _game(store: str) -> str:
    boards = "".join(f'{store}-{size} = {{ kind = "sum", client = true }}\n' for size in SIZES)
    return f'[save]\nname = "/hero"\n[boards]\n{boards}'


async def measure(rig: Rig, rounds: int) -> None:
    database = await asyncpg.connect(rig.url)
    with own_valkey() as valkey:
        bare: Any = Valkey.from_url(valkey.url)
        for size in SIZES:
            await _fill(database, bare, size)
        names = ((account, "A hero") for account, _ in _players(SIZES[-1]))
        await database.copy_records_to_table("player_names", records=names, columns=["account_id", "name"])
        await database.execute("VACUUM ANALYZE")
        await database.execute("CHECKPOINT")
        with (
            rig.serving(_game("postgres")) as alone,
            rig.serving(_game("valkey"), GRANTLANE_REDIS_URL=valkey.url) as beside,
        ):
            started = asyncio.get_running_loop().time()
            while await database.fetchval("SELECT count(stamp) FROM board_copies") < len(SIZES):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            print(f"\nBuilding all three copies took {asyncio.get_running_loop().time() - started:.0f} s.\n")
            [name] = await bare.keys(f"grantlane:*-{SIZES[-1]} *")
            print(f"A copy takes {await bare.memory_usage(name) / SIZES[-1]:.0f} bytes an entry.\n")
            rows = await _ours(await Bot.new(alone.port), "Postgres")
            rows |= await _ours(await Bot.new(beside.port), "Valkey")
            for name, query in (("top ten", _NAIVE_TOP), ("rank", _NAIVE_RANK)):
                rows[f"Naive {name}"] = [partial(database.fetch, query.format(size=size)) for size in SIZES]
            sets = [f"bare-{size}" for size in SIZES]
            rows["Bare ZINCRBY"] = [partial(bare.zincrby, name, 1, "me") for name in sets]
            rows["Bare ZREVRANGE"] = [partial(bare.zrevrange, name, 0, 9, withscores=True) for name in sets]
            rows["Bare ZREVRANK"] = [partial(bare.zrevrank, name, "me") for name in sets]
            print(await timing.table("Milliseconds, by entries", SIZES, rows, rounds))
        await bare.aclose()
    await database.close()
