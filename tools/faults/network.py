"""A network that drops, cuts, repeats, delays and reorders, and a client's way through it: send it again."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from tools.faults.verdict import Invariant, Verdict
from tools.faults.wire import Lost, Reply, Wire

# Is shown every 200, also one that the network keeps from the client: what a server once said must hold.
Witness = Callable[[Reply], None]

# Of a hundred tries.
_FATES = {
    "delivered": 72,
    "request dropped": 3,
    "request cut": 2,
    "request late": 5,
    "request repeated": 6,
    "hung up on": 3,
    "answer dropped": 6,
    "answer late": 3,
}
_NAMES, _WEIGHTS = list(_FATES), list(_FATES.values())
# Long enough for several of the client's later requests to overtake.
_LATE_SECONDS = 0.3
# About how long a server works on a request.
_WORK_SECONDS = 0.01
# Sooner than Retry-After asks, so that requests also meet a database that is still recovering.
_RETRY_SECONDS = 0.5
_PATIENCE_SECONDS = 180


class Unanswered(Exception):
    """A request was sent again and again, and no server carried it out or refused it."""


class Network:
    def __init__(self, wires: Sequence[Wire], verdict: Verdict) -> None:
        self._wires = wires
        self._verdict = verdict
        self._strays: list[asyncio.Task[None]] = []
        self._is_calm = False

    async def request(self, dice: Random, request: bytes, witness: Witness | None = None) -> Reply:
        """Send the same bytes, to either server, until an answer other than a 5xx gets through."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                reply = await self._try(dice, request, witness)
            except Lost:
                await asyncio.sleep(_WORK_SECONDS)
                continue
            if reply is not None:
                if reply.status < 500:
                    return reply
                await asyncio.sleep(dice.uniform(0, _RETRY_SECONDS))
        raise Unanswered(f"{_name(request)} got no answer in {_PATIENCE_SECONDS} seconds")

    def abandon(self, dice: Random, request: bytes, witness: Witness | None) -> None:
        """The last request of a client that crashed. It races with that client's reopening."""
        self._stray(dice.choice(self._wires), request, witness, dice.uniform(0, _WORK_SECONDS))

    async def settle(self) -> None:
        """Let every late request arrive."""
        await asyncio.gather(*self._strays)

    async def calm(self) -> None:
        """Settle, and make no more faults."""
        self._is_calm = True
        await self.settle()

    async def _try(self, dice: Random, request: bytes, witness: Witness | None) -> Reply | None:
        fate = "delivered" if self._is_calm else dice.choices(_NAMES, _WEIGHTS)[0]
        wire, other = dice.sample(self._wires, 2)
        share = dice.random()
        self._verdict.count("network", fate)
        match fate:
            case "request dropped":
                pass
            case "request cut":
                await wire.hang_up(request[: int(share * len(request))], 0)
            case "request late":
                self._stray(wire, request, witness, share * _LATE_SECONDS)
            case "hung up on":
                await wire.hang_up(request, share * _WORK_SECONDS)
            case "answer dropped":
                await self._exchange(wire, request, witness)
            case _:
                if fate == "request repeated":
                    self._stray(other, request, witness, 0)
                reply = await self._exchange(wire, request, witness)
                if fate == "answer late":
                    await asyncio.sleep(share * _LATE_SECONDS)
                return reply
        return None

    def _stray(self, wire: Wire, request: bytes, witness: Witness | None, delay: float) -> None:
        async def arrive() -> None:
            await asyncio.sleep(delay)
            with suppress(Lost):
                await self._exchange(wire, request, witness)

        # One that failed is kept, so that `calm` raises its error.
        self._strays = [each for each in self._strays if not each.done() or each.exception()]
        self._strays.append(asyncio.create_task(arrive()))

    async def _exchange(self, wire: Wire, request: bytes, witness: Witness | None) -> Reply:
        reply = await wire.exchange(request)
        self._verdict.count("answers", reply.outcome)
        if reply.status >= 500 and reply.status != 503:
            self._verdict.breach(Invariant.ANSWERS, f"{_name(request)} answered {reply.status}")
        if reply.status == 200 and witness:
            witness(reply)
        return reply


def _name(request: bytes) -> str:
    return request[: request.index(b" HTTP/")].decode()
