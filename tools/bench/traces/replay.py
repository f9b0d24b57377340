"""Players who save their way through one trace, in one way, while the clock moves on."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from random import Random

from grantlane.assembly import BUILT_IN
from tools.bench.http import Connection, Refused, Reply
from tools.bench.rig import Server
from tools.bench.traces.file import Trace, Unmeasurable
from tools.bench.traces.site import Cost, Fleet, Site
from tools.bench.traces.walk import Walk
from tools.bench.traces.ways import Content, Jsonb, Way


@dataclass
class Player:
    # On the walk, of the save that it holds, or is about to begin with.
    position: int
    account: str = ""
    token: str = ""
    epoch: str = ""
    ver: int = 0


@dataclass
class Replay:
    site: Site
    fleet: Fleet
    way: Way
    walk: Walk
    # Seconds between a player's saves.
    every: int
    # Requests in flight.
    width: int
    players: list[Player] = field(default_factory=list)
    dice: Random = field(default_factory=lambda: Random(0))

    @property
    def is_baseline(self) -> bool:
        return isinstance(self.way, Jsonb)

    @property
    def tables(self) -> dict[str, list[str]]:
        """Those that hold a player's save and all that goes with it, with their columns."""
        if self.is_baseline:
            return {"blobs": ["account_id", "ver", "value"]}
        return {
            table.name: table.columns.keys()
            for table in BUILT_IN.tables.values()
            if table.info.get("per_player") and "realm" in table.columns
        }

    async def begin(self, count: int, lead_in: int = 0) -> None:
        """Players join one after another over `lead_in` saves, and end up spread evenly over the walk.

        Had all begun together from a fresh base, a run would hold too few folds.
        """
        ahead = [lead_in * number // count for number in range(count)]
        for left in range(max(ahead), -1, -1):
            joining = [
                Player(self.walk.period * number // count - left)
                for number in range(count)
                if ahead[number] == left
            ]
            await self.each(joining, self._join)
            self.players += joining
            await self.play(1)

    async def play(self, saves: int, cost: Cost | None = None) -> None:
        """Each player makes this many saves. Their contents are worked out before anything is counted."""
        for position in {each.position + n for each in self.players for n in range(1, saves + 1)}:
            self._content(position)
        if cost is None:
            await self._play(saves, Cost())
        else:
            async with self.site.counting(cost, self.fleet.servers):
                await self._play(saves, cost)

    async def _play(self, saves: int, cost: Cost) -> None:
        with ExitStack() as stack:
            lines = self._connect(stack)
            for _ in range(saves):
                self.fleet.clock.advance(self.every)
                await self._each(lines, self.players, lambda player, http: self.save(player, http, cost))

    async def save(self, player: Player, http: Connection, cost: Cost) -> Reply:
        position = player.position + 1 if player.ver else player.position
        index = self.walk.index(position)
        content = self._content(position) if player.ver else self.way.content(None, index)
        force = b'"force":true,' if player.ver and self.walk.is_forced(position) else b""
        envelope = f'"epoch":"{player.epoch}","base_ver":{player.ver},"write_id":"{secrets.token_hex(16)}"'
        body = b"{%b%b,%b}" % (force, envelope.encode(), content.fields)
        try:
            reply = await http.send(content.method, "/api/save", body)
        except Refused as refusal:
            trace = self.way.trace
            what = f"{trace.name}: line {trace.lines[index]}, sent as {self.way.title}"
            raise Unmeasurable(f"{what}, was refused: {refusal}") from None
        player.position, player.ver = position, player.ver + 1
        cost.requests += 1
        cost.body_bytes += len(body)
        cost.trips += reply.trips
        return reply

    async def log_in(self, player: Player, http: Connection) -> None:
        login = await http.post("/api/auth/device", {"device_id": secrets.token_hex(16)})
        player.account = login["account_id"]
        player.token = http.bearer = login["token"]

    async def each(
        self, players: Sequence[Player], work: Callable[[Player, Connection], Awaitable[object]]
    ) -> None:
        """`width` at a time, each on a server drawn at random."""
        with ExitStack() as stack:
            await self._each(self._connect(stack), players, work)

    async def require_intact(self, reader: Server) -> None:
        """`reader` should have nothing in memory, so that it is the database that is checked."""
        with closing(Connection(reader.port)) as http:
            for player in self.players:
                http.bearer = player.token
                stored = (await http.send("GET", "/api/save")).body.partition(b'"data":')[2]
                if not stored.startswith(self.way.text(self.walk.index(player.position))):
                    what = f"{self.way.trace.name}, {self.way.title}"
                    raise RuntimeError(f"{what}: the stored save of {player.account} is not the client's")

    def _content(self, position: int) -> Content:
        return self.way.content(self.walk.index(position - 1), self.walk.index(position))

    async def _join(self, player: Player, http: Connection) -> None:
        await self.log_in(player, http)
        if not self.is_baseline:
            player.epoch = (await http.post("/api/save/open", {}))["epoch"]

    def _connect(self, stack: ExitStack) -> list[list[Connection]]:
        return [
            [stack.enter_context(closing(Connection(server.port))) for server in self.fleet.servers]
            for _ in range(self.width)
        ]

    async def _each(
        self,
        lines: list[list[Connection]],
        players: Sequence[Player],
        work: Callable[[Player, Connection], Awaitable[object]],
    ) -> None:
        async def serve(line: list[Connection], queue: Iterator[Player]) -> None:
            for player in queue:
                http = self.dice.choice(line)
                http.bearer = player.token
                await work(player, http)

        queue = iter(players)
        # No request is left in flight when one fails.
        for result in await asyncio.gather(*(serve(line, queue) for line in lines), return_exceptions=True):
            if result:
                raise result


async def walk_for(site: Site, fleet: Fleet, trace: Trace, every: int) -> Walk:
    """One player tries the trace. A refusal on the way forward raises Unmeasurable."""
    saves = len(trace.saves)
    trial = Replay(site, fleet, Way(trace), Walk(saves), every, width=1)
    await trial.begin(1)
    await trial.play(saves - 1)
    try:
        await trial.play(saves - 1)
    except Unmeasurable:
        print(f"The game refuses {trace.name} backward, so each pass starts over with one forced save.")
        return Walk(saves, forward_only=True)
    return Walk(saves)


async def require_intact(site: Site, replays: Sequence[Replay]) -> None:
    """A fast wrong answer is worth nothing: the server must hold each client's very bytes."""
    ours = [replay for replay in replays if not replay.is_baseline]
    if ours:
        with site.serving(ours[0].fleet.clock) as reader:
            for replay in ours:
                await replay.require_intact(reader)
