"""What a player takes on disk after weeks of play, and what the nightly retention and vacuum cost."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from grantlane.app import create_service
from grantlane.assembly import BUILT_IN
from grantlane.game.load import load_game
from grantlane.platform.jobs.runner import run_now
from grantlane.settings import Settings
from tools.bench.traces.copies import copies_of
from tools.bench.traces.file import Unmeasurable
from tools.bench.traces.plan import Plan
from tools.bench.traces.replay import Replay, require_intact
from tools.bench.traces.report import table, times
from tools.bench.traces.site import Cost, Site
from tools.bench.traces.ways import Jsonb

_DAY = 86_400
# After midnight, which is when the jobs run.
_PLAYS_AT = 18 * 3600
# One row with no history is the same after three days as after thirty, and far slower to play.
_BASELINE_DAYS = 3
# Of each player, before the tables are packed. Else each table's last, part-filled page would fall on a few.
_COPIES = 31


@dataclass
class Outcome:
    # Each counts a player's day as one request.
    play: Cost = field(default_factory=Cost)
    retention: Cost = field(default_factory=Cost)
    vacuum: Cost = field(default_factory=Cost)
    # Bytes for each player: of the files, and of each table once VACUUM FULL has packed it.
    files: float = 0
    packed: dict[str, float] = field(default_factory=dict)


async def measure(site: Site, plan: Plan, days: int) -> None:
    if _PLAYS_AT + (plan.saves + 1) * plan.every >= _DAY:
        raise Unmeasurable(f"an evening has 6 hours, too few for {plan.saves:,} saves {plan.every} s apart")
    disk, work = [], []
    for trace, walk in plan.traces:
        outcomes = {}
        for way in plan.baseline_and_ways:
            await site.forget_players()
            with site.new_fleet(baseline=way is Jsonb) as fleet:
                replay = Replay(site, fleet, way(trace), walk, plan.every, plan.players)
                outcomes[way] = await live(
                    replay, min(days, _BASELINE_DAYS) if way is Jsonb else days, plan.saves
                )
                await require_intact(site, [replay])
        for way, outcome in outcomes.items():
            disk.append((trace.title, way.title, *_disk_cells(outcome, outcomes[Jsonb])))
            work.append((trace.title, way.title, *_work_cells(outcome, outcomes[Jsonb])))
    print(
        f"\n{plan.players} players make {plan.saves} saves each evening, {plan.every} s apart, for {days} days."
        " Each midnight has a checkpoint, the retention job and a VACUUM, and there is no other vacuum."
        f" `jsonb` keeps no history, and plays {min(days, _BASELINE_DAYS)} days."
    )
    sizes = (
        "Files, KB a player",
        "Against `jsonb`",
        "Packed, KB a player",
        "Against `jsonb`",
        "Packed, by table",
    )
    print(table(("Trace", "Way", *sizes), disk))
    costs = ("Saves", "Retention", "VACUUM", "Less CPU in all", "Less WAL in all")
    print(table(("Trace", "CPU ms / WAL KB for a player's day", *costs), work))


async def live(replay: Replay, days: int, saves: int) -> Outcome:
    site, clock, outcome = replay.site, replay.fleet.clock, Outcome()
    tables = list(replay.tables)
    empty = await _sizes(site, tables)
    midnight = clock()
    await replay.begin(replay.width)
    async with _retention(replay) as retain:
        for _ in range(days):
            clock.advance(_PLAYS_AT)
            await replay.play(saves, outcome.play)
            clock.advance(_DAY - (clock() - midnight).seconds)
            await site.db.execute("CHECKPOINT")
            if not replay.is_baseline:
                await retain(outcome.retention)
            async with site.counting(outcome.vacuum):
                await site.db.execute(f"VACUUM {', '.join(tables)}")
    players = len(replay.players)
    for cost in (outcome.play, outcome.retention, outcome.vacuum):
        cost.requests = days * players
    outcome.files = (sum((await _sizes(site, tables)).values()) - sum(empty.values())) / players
    players += len(await copies_of(replay, replay.players, _COPIES * players))
    await site.db.execute(f"VACUUM FULL {', '.join(tables)}")
    packed = await _sizes(site, tables)
    outcome.packed = {
        name: (size - empty[name]) / players for name, size in packed.items() if size > empty[name]
    }
    return outcome


@asynccontextmanager
async def _retention(replay: Replay) -> AsyncIterator[Callable[[Cost], Awaitable[None]]]:
    """The server's own job, run in this process so that its end is known."""
    site, rig = replay.site, replay.site.rig
    settings = Settings(rig.url, rig.env["GRANTLANE_SECRET"], rig.ops_key)
    service = create_service(load_game(site.game), settings, clock=replay.fleet.clock)
    [job] = (job for job in BUILT_IN.jobs if job.name == "retention")

    async def retain(cost: Cost) -> None:
        async with site.counting(cost):
            started = time.process_time()
            progress = await run_now(job, service.call)
            cost.server_seconds += time.process_time() - started
        if not progress or progress.failed or progress.visited != len(replay.players):
            raise RuntimeError(f"the retention job did not visit every player: {progress}")

    try:
        yield retain
    finally:
        await service.pool.close()


async def _sizes(site: Site, tables: list[str]) -> dict[str, int]:
    """With indexes and TOAST."""
    return {name: await site.db.fetchval(f"SELECT pg_total_relation_size('{name}')") for name in tables}


def _disk_cells(ours: Outcome, theirs: Outcome) -> tuple[str, ...]:
    packed, their_packed = sum(ours.packed.values()), sum(theirs.packed.values())
    return (
        f"{ours.files / 1000:,.0f}",
        "" if ours is theirs else times([(ours.files, theirs.files)], 2),
        f"{packed / 1000:,.0f}",
        "" if ours is theirs else times([(packed, their_packed)], 2),
        ", ".join(f"`{name}` {size / 1000:,.0f}" for name, size in ours.packed.items()),
    )


def _work_cells(ours: Outcome, theirs: Outcome) -> tuple[str, ...]:
    costs, their_costs = ((each.play, each.retention, each.vacuum) for each in (ours, theirs))
    gains = (
        times([(sum(cost.cpu_ms for cost in their_costs), sum(cost.cpu_ms for cost in costs))]),
        times([(sum(cost.wal for cost in their_costs), sum(cost.wal for cost in costs))]),
    )
    cells = (f"{cost.cpu_ms:,.1f} / {cost.wal / 1000:,.0f}" for cost in costs)
    return *cells, *(("", "") if ours is theirs else gains)
