"""`./dev bench --trace`."""

import argparse
import sys
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import uvloop

from grantlane.game.load import GameError, load_game
from tools.bench.rig import rig
from tools.bench.traces import saves
from tools.bench.traces.file import Trace, Unmeasurable, read_trace
from tools.bench.traces.plan import Plan
from tools.bench.traces.replay import walk_for
from tools.bench.traces.site import Fleet, Site, site_on
from tools.bench.traces.walk import Walk
from tools.bench.traces.ways import WAYS

T = TypeVar("T")

_PLAYERS, _SAVES, _EVERY = 16, 400, 30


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
    return [
        add("--game", type=Path, metavar="DIR", help="the game's folder (default: an empty game.toml)"),
        add("--ways", nargs="+", choices=WAYS, help="tenfold is edits with ten times the untouched data"),
        add("--saves", type=up_to(10_000), metavar="N", help=f"by each player (default: {_SAVES})"),
        add("--every", type=up_to(3600), metavar="SECONDS", help=f"between saves (default: {_EVERY})"),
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
    names = options.ways or list(WAYS)
    ways = [way for name, way in WAYS.items() if name in names or (name == "edits" and "tenfold" in names)]
    plan = Plan(
        list(zip(traces, walks, strict=True)),
        ways,
        options.players or _PLAYERS,
        options.saves or _SAVES,
        every,
    )

    async def measure(site: Site) -> None:
        print(await site.rig.machine())
        await saves.measure(site, plan)

    _on_new_site(game, measure)


def _read(files: list[Path]) -> list[Trace]:
    traces = list(map(read_trace, files))
    names = [trace.name for trace in traces]
    return [
        replace(trace, name=f"{trace.name} ({number})") if names.count(trace.name) > 1 else trace
        for number, trace in enumerate(traces, 1)
    ]


async def _walks(site: Site, traces: list[Trace], every: int) -> list[Walk]:
    fleet: Fleet = site.fleet()
    return [await walk_for(site, fleet, trace, every) for trace in traces]


def _on_new_site(game: Path | None, work: Callable[[Site], Awaitable[T]]) -> T:
    async def on_site() -> T:
        async with site_on(made, game) as site:
            return await work(site)

    with rig() as made:
        return uvloop.run(on_site())
