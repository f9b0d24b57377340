"""Live matches. The client does the polling, and reads no clock: the server says how many seconds are left."""

import asyncio
import inspect
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Literal, TypedDict, cast

from grantlane_client._errors import GrantlaneError
from grantlane_client._patience import patiently
from grantlane_client._rules.keys import new_key
from grantlane_client._sync import Sync
from grantlane_client._wire import Player, Rating

_POLL_SECONDS: float = 1
# A player who is not online should hear so, and not wait in a queue that they never joined.
_JOIN_TRIES = 3

Result = Literal["win", "loss", "draw"]


class Ticket(TypedDict):
    ticket: str
    status: Literal["queued", "ready_check", "matched", "done", "cancelled", "expired"]
    seconds: float | None
    accepted: bool
    match: str | None


class InQueue(TypedDict):
    record: Rating
    ticket: Ticket | None


class Settled(TypedDict):
    ending: Literal["agreed", "conceded", "disputed", "overruled", "judged", "late", "silence", "abandoned"]
    result: Result | None
    rating_change: int


class Turn(TypedDict):
    seq: int
    side: int
    data: dict[str, Any]


class MatchState(TypedDict):
    match: str
    side: int
    opponent: Player
    seed: str
    # All so far, of both sides.
    turns: list[Turn]
    sent: int
    report: Result | None
    # Once this is set, report within `seconds`, or theirs stands.
    opponent_report: Result | None
    seconds: float | None
    settled: Settled | None
    # Where the game judges the match: the side that is on the clock, and what it has left.
    to_move: int | None
    move_seconds: float | None


class Match:
    """Made by `find`. It polls by itself until it settles."""

    def __init__(
        self, sync: Sync, state: MatchState, on_change: Callable[[MatchState], object] | None
    ) -> None:
        self.state, self._sync, self._on_change = state, sync, on_change
        # One request at a time, so that each knows the turns and the count that the one before it brought.
        self._turn = asyncio.Lock()
        self._has_left = False
        # None if the player left, or the lane was closed, before it settled.
        self.ended: asyncio.Task[Settled | None] = asyncio.create_task(self._watch())

    async def send(self, data: dict[str, Any]) -> None:
        async with self._turn:
            await self._exchange("turn", number=self.state["sent"] + 1, data=data)

    async def report(self, result: Result) -> None:
        async with self._turn:
            await self._exchange("report", result=result)

    def leave(self) -> None:
        """Stop polling. To the server that is silence, which loses."""
        self._has_left = True

    async def _watch(self) -> Settled | None:
        try:
            while not self.state["settled"]:
                await asyncio.sleep(_POLL_SECONDS)
                if self._has_left:
                    break
                async with self._turn:
                    await self._exchange("match")
        except GrantlaneError as error:
            if not self._sync.is_closed:
                self._sync.link.game.report(error)
        return self.state["settled"]

    async def _exchange(self, door: str, **body: object) -> None:
        old = self.state
        self.state = await _fetch(self._sync, door, old["match"], old["turns"], body)
        if any(self.state[name] != old[name] for name in ("turns", "report", "opponent_report", "settled")):
            self._sync.link.game.notify(self._on_change, self.state)


async def _fetch(sync: Sync, door: str, match: str, turns: list[Turn], body: dict[str, object]) -> MatchState:
    answer = await patiently(
        sync, f"/api/pvp/{door}", {**body, "match": match, "after": len(turns)}, math.inf
    )
    answer["turns"] = [*turns, *answer["turns"]]
    return (
        await _fetch(sync, "match", match, answer["turns"], {})
        if answer.pop("more")
        else cast(MatchState, answer)
    )


class Pvp:
    def __init__(self, sync: Sync) -> None:
        self._sync = sync

    async def queues(self) -> dict[str, InQueue]:
        return cast(dict[str, InQueue], (await self._sync.link.session.get("/api/pvp"))["queues"])

    async def find(
        self,
        queue: str,
        *,
        on_ready_check: Callable[[float], bool | Awaitable[bool]] = lambda _: True,
        on_ticket: Callable[[Ticket], object] | None = None,
        on_change: Callable[[MatchState], object] | None = None,
        stop: asyncio.Event | None = None,
    ) -> Match | None:
        """None if the ticket was cancelled or expired. After `stop` is set, a match that was made is still given.

        Cancelling the task cancels the ticket too, but leaves such a match unplayed until the next `find`.
        """
        own = {"queue": queue, "ticket": new_key()}
        # The player's answer to the present ready check. Polling goes on while they think.
        question: asyncio.Task[bool] | None = None
        try:
            joining = {"queue": queue, "request_id": own["ticket"]}
            ticket: Ticket = await patiently(self._sync, "/api/pvp/join", joining, _JOIN_TRIES)
            own["ticket"] = ticket["ticket"]
            while True:
                self._sync.link.game.notify(on_ticket, ticket)
                if ticket["status"] not in ("queued", "ready_check"):
                    break
                door = "poll"
                if ticket["status"] == "queued" or ticket["accepted"]:
                    question = _withdrawn(question)
                    await asyncio.sleep(_POLL_SECONDS)
                else:
                    question = question or asyncio.create_task(_ask(on_ready_check, ticket["seconds"] or 0))
                    await asyncio.wait([question], timeout=_POLL_SECONDS)
                    if question.done():
                        door, question = "accept" if question.result() else "cancel", None
                if stop and stop.is_set():
                    door = "cancel"
                ticket = await patiently(self._sync, f"/api/pvp/{door}", own, math.inf)
        except BaseException:
            with suppress(GrantlaneError):  # its lease ends it anyway
                await patiently(self._sync, "/api/pvp/cancel", own, 1)
            raise
        finally:
            _withdrawn(question)
        if ticket["match"] is None:
            return None
        state = await _fetch(self._sync, "match", ticket["match"], [], {})
        self._sync.link.game.notify(on_change, state)
        return Match(self._sync, state, on_change)


def _withdrawn(question: asyncio.Task[bool] | None) -> asyncio.Task[bool] | None:
    if question:
        question.cancel()
    return None


async def _ask(hook: Callable[[float], bool | Awaitable[bool]], seconds: float) -> bool:
    answer = hook(seconds)
    return bool(await answer if inspect.isawaitable(answer) else answer)
