"""Thousands of players: more than a worker remembers, on pages that a checkpoint has just written."""

from dataclasses import astuple

from grantlane.core.facade.folding import MAX_ENTRIES
from tools.bench.traces.copies import copies_of
from tools.bench.traces.plan import Plan
from tools.bench.traces.replay import Replay, require_intact
from tools.bench.traces.report import saves_tables, table
from tools.bench.traces.site import Cost, Site
from tools.bench.traces.ways import Jsonb

# PostgreSQL's default checkpoint_timeout.
_CHECKPOINT_SECONDS = 300


async def measure(site: Site, plan: Plan, count: int) -> None:
    """A player's first save after a checkpoint pays for whole pages, and the later ones hardly do."""
    in_cycle = max(_CHECKPOINT_SECONDS // plan.every, 1)
    later_saves = min(max(plan.saves, 2), in_cycle) - 1
    firsts: dict[str, dict[str, Cost]] = {}
    cycles: dict[str, dict[str, Cost]] = {}
    workers = []
    for trace, walk in plan.traces:
        firsts[trace.title], cycles[trace.title] = {}, {}
        for way in plan.baseline_and_ways:
            await site.forget_players()
            with site.new_fleet(baseline=way is Jsonb) as fleet:
                replay = Replay(site, fleet, way(trace), walk, plan.every, plan.players)
                await _gather(replay, count)
                first, later = await _between_checkpoints(site, replay, later_saves)
                workers.append((trace.title, way.title, f"{fleet.largest_worker_mb():.0f}"))
                await require_intact(site, [replay])
            firsts[trace.title][way.title] = first
            cycles[trace.title][way.title] = weighted(first, later, in_cycle)
    print(f"\n{count:,} players, at every stage of a journal, save in turn to one worker.")
    print("The first save of each after a checkpoint, with the checkpoint's own work:")
    print(saves_tables(firsts))
    print(
        f"\nWith a checkpoint every {_CHECKPOINT_SECONDS} s and a save every {plan.every} s:"
        f" that save, and {in_cycle - 1} at the mean cost of the next {later_saves}."
    )
    print(saves_tables(cycles))
    print(table(("Trace", "Way", "The worker's memory afterwards, MB"), workers))


def weighted(first: Cost, later: Cost, saves: int) -> Cost:
    """Of `saves` by each player, where the later ones are like those that were measured."""
    factor = (saves - 1) * first.requests / later.requests if later.requests else 0
    totals = (
        ours + factor * theirs for ours, theirs in zip(astuple(first)[1:], astuple(later)[1:], strict=True)
    )
    return Cost(saves * first.requests, *totals)


async def _gather(replay: Replay, count: int) -> None:
    await replay.begin(min(count, MAX_ENTRIES), 0 if replay.is_baseline else MAX_ENTRIES)
    replay.players += await copies_of(replay, replay.players, count - len(replay.players))
    replay.dice.shuffle(replay.players)
    await replay.site.db.execute("VACUUM ANALYZE")
    # Fills the memory of the worker. The baseline keeps nothing there.
    if not replay.is_baseline:
        await replay.play(1)


async def _between_checkpoints(site: Site, replay: Replay, later_saves: int) -> tuple[Cost, Cost]:
    first, later = Cost(), Cost()
    await site.db.execute("CHECKPOINT")
    await replay.play(1, first)
    await replay.play(later_saves, later)
    async with site.counting(first):
        await site.db.execute("CHECKPOINT")
    return first, later
