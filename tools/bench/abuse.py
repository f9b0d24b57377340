"""What honest players wait while one account abuses their server, against what they wait when none does."""

import asyncio
import gc
import secrets
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from random import Random
from statistics import median, quantiles

import msgspec

from grantlane.resources import example_game_folder
from tools.bench import players
from tools.bench.abuser import ABUSES, Target
from tools.bench.http import Connection, Refused
from tools.bench.players import Player, Request, tower_player
from tools.bench.rig import Rig, Server

PLAYERS = 200

_MOST_RATIO = 2
# Each player sends one request a second.
_PLAYS = {players.by_patch: 6, players.poll: 3, players.fight: 1}
_RETRY_SECONDS = 0.1
_PATIENCE_SECONDS = 60
# Not counted: the first requests, and those after an abuse, whose work the server may still be finishing.
_SETTLING_SECONDS = 2


@dataclass
class _Waits:
    ms: list[float] = field(default_factory=list)
    refusals: int = 0

    @property
    def p99(self) -> float:
        return quantiles(self.ms, n=100, method="inclusive")[-1] if len(self.ms) > 1 else self.ms[0]

    def cells(self) -> str:
        times = " | ".join(f"{each:,.1f}" for each in (median(self.ms), self.p99, max(self.ms)))
        return f"{len(self.ms):,} | {self.refusals} | {times}"


async def measure(rig: Rig, count: int, seconds: int) -> None:
    """Each abuse has a new account, whose budgets are full. Quiet spells go between, so a drift falls on both."""
    phases = {name: [name] for name in ABUSES} | {"All of these at once": list(ABUSES)}
    # The accounts are made on a server without limits, since one address may not log in so often.
    with rig.serving((example_game_folder() / "game.toml").read_text()) as unlimited:
        honest = [await tower_player(rig, unlimited, seed) for seed in range(count)]
        abusers = [await _abusive_player(rig, unlimited) for _ in phases]
    dice, quiet, abused = Random(0), _Waits(), {name: _Waits() for name in phases}
    tallies: dict[str, dict[str, int]] = {name: {} for name in phases}
    with rig.running(["grantlane.cli", "serve", "--game", str(example_game_folder()), "--port"]) as server:
        for player in (*honest, *abusers):
            player.http.close()
            player.http = Connection(server.port, player.http.bearer)
        gc.freeze()  # a collection that walked the players' saves would be taken for the server's delay
        for (name, abuses), abuser in zip(phases.items(), abusers, strict=True):
            target = Target(
                abuses, server.port, rig.url, abuser.account, abuser.http.bearer, abuser.epoch, abuser.ver
            )
            await _play(honest, dice, _SETTLING_SECONDS, _Waits())
            await _play(honest, dice, max(seconds // 2, 1), quiet)
            plans = await _plans(honest, dice, seconds)
            async with _abusing(target, tallies[name]):
                await _follow(plans, abused[name])
        memory = server.memory_afterwards()
        for player in honest:
            player.http.close()
    print(f"\n{count} honest players send a request a second each. Each abuse lasts {seconds} s.\n")
    print(
        "| Abuse | Honest requests | Refused | p50, ms | p99 | Longest | p99 against quiet | The abuser's |"
    )
    print("|---" * 8 + "|")
    print(f"| None | {quiet.cells()} | | |")
    for name, waits in abused.items():
        tally = ", ".join(f"{what} {times:,}" for what, times in tallies[name].items())
        print(f"| {name} | {waits.cells()} | {waits.p99 / quiet.p99:.2f} | {tally} |")
    worst = max(waits.p99 for waits in abused.values()) / quiet.p99
    verdict = "within" if worst <= _MOST_RATIO else "over"
    print(
        f"\nThe worst p99 is {worst:.2f} times the quiet one, which is {verdict} the target of {_MOST_RATIO}."
    )
    print(memory)


async def _abusive_player(rig: Rig, server: Server) -> Player:
    """Its save is too large for a socket's buffers, so an answer that is not read stays in the server."""
    player = await Player.join(rig, server)
    await player.http.send(*player.whole(b'{"noise":"%b"}' % secrets.token_urlsafe(6_000_000).encode()))
    return player


@asynccontextmanager
async def _abusing(target: Target, tally: dict[str, int]) -> AsyncIterator[None]:
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "tools.bench.abuser", stdin=pipe, stdout=pipe
    )
    assert child.stdin and child.stdout
    try:
        child.stdin.write(msgspec.json.encode(target) + b"\n")
        await child.stdout.readline()
        child.stdin.write(b"go\n")
        yield
        child.stdin.close()
        said = await child.stdout.read()
        if await child.wait():
            raise RuntimeError("the abuser's process failed")
        tally.update(msgspec.json.decode(said))
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()


# A connection, and its requests with the seconds at which each is due.
_Plan = tuple[Connection, list[tuple[float, Request]]]


async def _play(honest: list[Player], dice: Random, seconds: int, waits: _Waits) -> None:
    await _follow(await _plans(honest, dice, seconds), waits)


async def _plans(honest: list[Player], dice: Random, seconds: int) -> list[_Plan]:
    plans = []
    for player in honest:
        first, plays = dice.random(), dice.choices(list(_PLAYS), list(_PLAYS.values()), k=seconds)
        plans.append((player.http, [(first + n, await play(player, n)) for n, play in enumerate(plays)]))
    return plans


async def _follow(plans: list[_Plan], waits: _Waits) -> None:
    """A wait includes retries. A request that an earlier one held up is timed from when it was due."""
    started = time.perf_counter()

    async def follow(http: Connection, requests: list[tuple[float, Request]]) -> None:
        for second, request in requests:
            since = started + second
            if (early := since - time.perf_counter()) > 0:
                await asyncio.sleep(early)
                since = time.perf_counter()
            while True:
                try:
                    await http.send(*request)
                    break
                except (Refused, OSError, asyncio.IncompleteReadError):
                    if time.perf_counter() - since > _PATIENCE_SECONDS:
                        raise
                    waits.refusals += 1
                    http.close()
                    await asyncio.sleep(_RETRY_SECONDS)
            waits.ms.append((time.perf_counter() - since) * 1000)

    await asyncio.gather(*(follow(*plan) for plan in plans))
