"""`./dev bench --trace`."""

import argparse
import sys
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import uvloop

from grantlane.config.mistakes import GameError
from grantlane.game.load import load_game
from tools.bench.rig import rig
from tools.bench.traces import cold, crowd, month, saves
from tools.bench.traces.file import Trace, Unmeasurable, read_trace
from tools.bench.traces.plan import Plan
from tools.bench.traces.replay import walk_for
from tools.bench.traces.site import Site, site_on
from tools.bench.traces.walk import Walk
from tools.bench.traces.ways import WAYS

T = TypeVar("T")

_EVERY = 30
# A full pool for each of 8 workers in each of 4 ways, with the baseline's and some to spare.
_CONNECTIONS = 360


@dataclass(frozen=True)
class Measure:
    """It takes the number that its option was given. The rest are defaults."""

    run: Callable[[Site, Plan, int], Awaitable[None]]
    players: int
    # From the seconds between saves.
    saves: Callable[[int], int]
    ways: Sequence[str] = ("edits",)


_USUAL = Measure(saves.measure, 16, lambda _: 400, tuple(WAYS))
# By option. Each runs only when it is named, and then in place of the usual one.
_HIDDEN = {
    "crowd": Measure(crowd.measure, 16, lambda _: 2),
    "workers": replace(_USUAL, ways=("edits",)),
    "cold": Measure(cold.measure, 1, lambda _: 1),
    "month": Measure(month.measure, 4, lambda every: 3600 // every),
}


def up_to(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {most:,}")
        return int(text)

    return count


def add_options(parser: argparse.ArgumentParser) -> list[argparse.Action]:
    """Returns those that mean nothing without `--trace`."""
    group = parser.add_argument_group("a real game's saves")
    add = group.add_argument
    add("--trace", nargs="+", type=Path, metavar="FILE", help="one JSON save a line; plain, .xz or .gz")
    settings = [
        add("--game", type=Path, metavar="DIR", help="the game's folder (default: an empty game.toml)"),
        add("--ways", nargs="+", choices=WAYS, help="tenfold is edits with ten times the untouched data"),
        add("--saves", type=up_to(10_000), metavar="N", help="by each player (default: 400)"),
        add("--every", type=up_to(3600), metavar="SECONDS", help=f"between saves (default: {_EVERY})"),
    ]
    hidden = parser.add_argument_group(
        "what a small, warm run hides", "Each needs --trace, and saves by edits unless --ways says otherwise."
    )

    def measure(option: str, usual: int, most: int, about: str) -> argparse.Action:
        about = f"{about} (N is {usual:,} if left out)"
        return hidden.add_argument(option, nargs="?", const=usual, type=up_to(most), metavar="N", help=about)

    return [
        *settings,
        measure("--crowd", 5000, 20_000, "N players, who make 2 --saves between two checkpoints"),
        measure("--workers", 4, 8, "each save lands on any of N workers"),
        measure(
            "--cold", 300, 2000, "N loads and first saves at the longest journal, with nothing in memory"
        ),
        measure(
            "--month", 30, 366, "bytes on disk after N days, on each of which 4 --players save for an hour"
        ),
    ]


def run(options: argparse.Namespace) -> None:
    try:
        _run(options)
    except (Unmeasurable, GameError) as error:
        sys.exit(str(error))


def _run(options: argparse.Namespace) -> None:
    traces = _read(options.trace)
    game, every = options.game, options.every or _EVERY
    walks = [Walk(len(trace.saves)) for trace in traces]
    if game:
        load_game(game)
        walks = _on_new_site(game, lambda site: _walks(site, traces, every))
    named = [(measure, number) for name, measure in _HIDDEN.items() if (number := getattr(options, name))]
    for measure, number in named or [(_USUAL, 1)]:
        names = options.ways or measure.ways
        plan = Plan(
            traces=list(zip(traces, walks, strict=True)),
            ways=[
                way for name, way in WAYS.items() if name in names or (name == "edits" and "tenfold" in names)
            ],
            players=options.players or measure.players,
            saves=options.saves or measure.saves(every),
            every=every,
        )
        _on_new_site(game, partial(_measure, measure, plan, number))


async def _measure(measure: Measure, plan: Plan, number: int, site: Site) -> None:
    print(f"\n{await site.rig.machine()}", flush=True)
    await measure.run(site, plan, number)


def _read(files: list[Path]) -> list[Trace]:
    traces = list(map(read_trace, files))
    names = [trace.name for trace in traces]
    return [
        replace(trace, name=f"{trace.name} ({number})") if names.count(trace.name) > 1 else trace
        for number, trace in enumerate(traces, 1)
    ]


async def _walks(site: Site, traces: list[Trace], every: int) -> list[Walk]:
    fleet = site.fleet()
    return [await walk_for(site, fleet, trace, every) for trace in traces]


def _on_new_site(game: Path | None, work: Callable[[Site], Awaitable[T]]) -> T:
    async def on_site() -> T:
        async with site_on(made, game) as site:
            return await work(site)

    with rig(_CONNECTIONS) as made:
        return uvloop.run(on_site())
