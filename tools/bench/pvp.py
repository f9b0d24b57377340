"""Polling and pairing as the queue grows, and fights for each second of CPU."""

import time
from functools import partial
from random import Random

import asyncpg

from grantlane.features.combat import engine
from tools import fights
from tools.bench import timing
from tools.bench.http import Bot
from tools.bench.rig import Rig
from tools.bench.rounds import spread

SIZES = (100, 1000, 10_000)
# No two of these are within the band of each other or of a newcomer, or the queue would not stay long.
_FILL = """
    INSERT INTO pvp_tickets (account_id, queue, id, status, rating, queued_at, lease_until, dodges)
    SELECT gen_random_uuid(), $1, 't', 'queued', 1500 + (n - $2 / 2) * 0.1 + 0.05, now(), now() + interval '1 day', 0
    FROM generate_series(0, $2 - 1) n
"""
_QUEUE = "band = 0.01\nband_per_second = 0\nlease_seconds = 86400\npenalty_seconds = 0\n"


async def _pair_and_part(first: Bot, second: Bot, queue: str) -> None:
    """`first` stays queued throughout."""
    ticket = await second.write("/api/pvp/join", queue=queue)
    if ticket["status"] != "ready_check":
        raise RuntimeError(f"{second.account} was not paired with {first.account}")
    await second.write("/api/pvp/cancel", queue=queue, ticket=ticket["ticket"])


async def measure(rig: Rig, rounds: int) -> None:
    names = [f"q{size}" for size in SIZES]
    database = await asyncpg.connect(rig.url)
    for name, size in zip(names, SIZES, strict=True):
        await database.execute(_FILL, name, size)
    await database.execute("VACUUM ANALYZE")
    await database.close()
    with rig.serving("".join(f"[pvp.{name}]\n{_QUEUE}" for name in names)) as server:
        first, second = await Bot.new(server.port), await Bot.new(server.port)
        for name in names:
            await first.write("/api/pvp/join", queue=name)
        rows: dict[str, list[timing.Work]] = {
            "A poll that finds nobody": [partial(first.write, "/api/pvp/poll", queue=name) for name in names],
            "A join that is paired, and its cancel": [
                partial(_pair_and_part, first, second, name) for name in names
            ],
        }
        print(f"\n{await timing.table('Milliseconds, by waiting tickets', SIZES, rows, rounds)}")

    print("\n| Teams of | Moves in a fight | Fights for each CPU-second |\n|---|---|---|")
    for size in (1, 3, 5, 12):
        dice, rates = Random(size), []
        batch = [fights.fight(dice, size) for _ in range(500)]
        for _ in range(rounds):
            started = time.process_time()
            moves = sum(len(engine.run(fight).events) for fight in batch)
            rates.append(len(batch) / (time.process_time() - started))
        print(f"| {size} | {moves / len(batch):.0f} | {spread(rates, 0)} |")
