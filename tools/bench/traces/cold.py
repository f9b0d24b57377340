"""The worst case: a load, and a first save, at the longest journal, on a worker that has not seen the player."""

import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass, replace
from statistics import median

from msgspec import Struct, json

from grantlane.core.facade.folding import MAX_ENTRIES
from tools.bench.http import Connection
from tools.bench.traces.copies import copies_of
from tools.bench.traces.plan import Plan
from tools.bench.traces.replay import Player, Replay, require_intact
from tools.bench.traces.report import cpu, table, times
from tools.bench.traces.site import Cost, Site
from tools.bench.traces.ways import Jsonb

# Journals differ in length, so the longest of this many is taken.
_FOLDS = 6
_WARM_UP = 10


class Journal(Struct, order=True):
    journal_entries: int
    journal_bytes: int


@dataclass
class Timed:
    cost: Cost
    latency_ms: list[float]


async def measure(site: Site, plan: Plan, count: int) -> None:
    fleet, rows = site.fleet(), []
    for trace, walk in plan.traces:
        baseline = Replay(site, site.baseline(), Jsonb(trace), walk, plan.every, width=1)
        await baseline.begin(1)
        theirs = await _requests(baseline, baseline.players[0], count)
        rows += [(trace.title, Jsonb.title, "", what, *_cells(each), "") for what, each in theirs.items()]
        for way in plan.ways:
            replay = Replay(site, fleet, way(trace), walk, plan.every, width=1)
            await replay.begin(1)
            player, journal = await at_longest_journal(replay)
            length = f"{journal.journal_entries}, {journal.journal_bytes:,}"
            for what, ours in (await _requests(replay, player, count)).items():
                ratio = times([(ours.cost.cpu_ms, theirs[what].cost.cpu_ms)], 2)
                rows.append((trace.title, way.title, length, what, *_cells(ours), ratio))
            await require_intact(site, [replay])
        await site.forget_players()
    print(f"\nEach request is made {count} times, one at a time, for a player whom the worker has not seen.")
    heading = ("Trace", "Saved as", "Journal's entries, bytes", "Request", "CPU ms (server + database)")
    print(table((*heading, "Median ms", "Longest ms", "WAL bytes", "CPU against `jsonb`"), rows))


async def at_longest_journal(replay: Replay, folds: int = _FOLDS) -> tuple[Player, Journal]:
    """A copy of the replay's one player, from just before a fold.

    Only the fold shows that the journal was full. By then, it is a snapshot that still holds those rows.
    """
    [player], site = replay.players, replay.site
    longest: tuple[Player, Journal] | None = None
    journal = Journal(0, 0)
    with closing(Connection(replay.fleet.servers[0].port, site.rig.ops_key)) as ops:
        while folds:
            before, was = replace(player), journal
            async with site.db.transaction(isolation="repeatable_read"):
                await site.db.execute("SELECT")  # the first statement takes the snapshot
                await replay.play(1)
                reply = await ops.send("GET", f"/api/ops/parts?account={player.account}")
                journal = json.decode(reply.body, type=Journal)
                if journal.journal_entries > MAX_ENTRIES:
                    raise RuntimeError(f"a journal has {journal.journal_entries} entries, and was not folded")
                folds -= not journal.journal_entries
                if not journal.journal_entries and (longest is None or was > longest[1]):
                    longest = (await copies_of(replay, [before], 1))[0], was
            ops.close()
    assert longest
    return longest


async def _requests(replay: Replay, original: Player, count: int) -> dict[str, Timed]:
    async def load(player: Player, http: Connection, cost: Cost) -> None:
        await http.send("GET", "/api/save")
        cost.requests += 1

    found = {}
    for what, request in (("load", load), ("first save", replay.save)):
        players = await copies_of(replay, [original], _WARM_UP + count)
        await replay.site.db.execute("VACUUM ANALYZE")
        await _timed(replay, players[:_WARM_UP], request)
        found[what] = await _timed(replay, players[_WARM_UP:], request)
        replay.players += players
    return found


async def _timed(
    replay: Replay, players: list[Player], request: Callable[[Player, Connection, Cost], Awaitable[object]]
) -> Timed:
    timed = Timed(Cost(), [])

    async def one(player: Player, http: Connection) -> None:
        started = time.perf_counter()
        await request(player, http, timed.cost)
        timed.latency_ms.append((time.perf_counter() - started) * 1000)

    async with replay.site.counting(timed.cost, replay.fleet.servers):
        await replay.each(players, one)
    return timed


def _cells(timed: Timed) -> tuple[str, ...]:
    waits = timed.latency_ms
    return cpu(timed.cost), f"{median(waits):.1f}", f"{max(waits):.1f}", f"{timed.cost.wal:,.0f}"
