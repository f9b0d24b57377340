"""What a save costs in each way, with its share of the folds and of history."""

from grantlane.config.model import Limits
from grantlane.core.facade.folding import MAX_ENTRIES
from tools.bench.traces.plan import Plan
from tools.bench.traces.replay import Replay, require_intact
from tools.bench.traces.report import saves_tables
from tools.bench.traces.site import Cost, Fleet, Site
from tools.bench.traces.ways import Jsonb, TenfoldEdits, Way

# The ways take turns of this many saves a player, so that a drift in the machine falls on all alike.
_TURN = 50
# Enough for every connection to the database to be open, and its statements prepared.
_WARM_UP = 3


async def measure(site: Site, plan: Plan, workers: int) -> None:
    """Each way has its own `workers` servers. The baseline keeps nothing in memory, and has one."""
    where = "one worker" if workers == 1 else f"any of {workers} workers at random"
    print(
        f"\n{plan.players} players make {plan.saves:,} saves each, {plan.every} s apart, to {where}."
        " A figure is the run's total over its saves."
    )
    fleets: dict[type[Way], Fleet] = {
        Jsonb: site.baseline(),
        **{way: site.fleet(workers) for way in plan.ways},
    }
    costs: dict[str, dict[str, Cost]] = {}
    for trace, walk in plan.traces:
        replays = [
            Replay(site, fleet, way(trace), walk, plan.every, plan.players) for way, fleet in fleets.items()
        ]
        if TenfoldEdits in fleets and 10 * max(map(len, trace.saves)) >= Limits.save_bytes:
            print(
                f"{trace.name} grown tenfold would be over {Limits.save_bytes:,} bytes, so that is left out."
            )
            replays = [each for each in replays if not isinstance(each.way, TenfoldEdits)]
        # Else one game's rows would land in the gaps that another's left, and pay for those pages.
        await site.forget_players()
        costs[trace.title] = await _take_turns(site, replays, plan)
        await require_intact(site, replays)
    print(saves_tables(costs))
    memory = ", ".join(f"{way.title} {fleet.largest_worker_mb():.0f} MB" for way, fleet in fleets.items())
    print(f"\nA worker's memory afterwards: {memory}.")


async def _take_turns(site: Site, replays: list[Replay], plan: Plan) -> dict[str, Cost]:
    for replay in replays:
        await replay.begin(plan.players, 0 if replay.is_baseline else min(plan.saves, MAX_ENTRIES))
        await replay.play(_WARM_UP)
    costs = {replay.way.title: Cost() for replay in replays}
    for done in range(0, plan.saves, _TURN):
        await site.db.execute("VACUUM")
        for replay in replays:
            await replay.play(min(_TURN, plan.saves - done), costs[replay.way.title])
    return costs
