"""Move the clocks as a host might, and then do what its operator would."""

import asyncio
import time
from collections.abc import Callable
from datetime import date, timedelta

from grantlane.platform import clockwatch
from grantlane.platform.jobs.calls import calling
from tools.faults.cast import Cast
from tools.faults.database import fetch
from tools.faults.game import Json
from tools.faults.verdict import Invariant
from tools.faults.wire import Lost, encode_request

_PATIENCE_SECONDS = 60
_LOOK_SECONDS = 0.15
# Time for the hurried jobs to act on a wrong clock, if they were going to.
_SPELL_SECONDS = 1.5
_JOBS = {"boards", "arena", "matches", "retention", "reconcile"}

# $1 is later than anything that the right clock has stamped.
_DONE_EARLY = """
    SELECT board || ' of ' || period || ' was closed' FROM board_winners WHERE closed_at > $1 AND place = 0
    UNION SELECT gid || ' was paid' FROM grants WHERE source IN ('board', 'arena') AND minted_at > $1
"""
_TO_COME = "SELECT DISTINCT board, period FROM board_entries WHERE period <> 'all' AND period > $1"


class Leaps:
    """Each is made with no operation under way, so that the recount knows the week of every score."""

    def __init__(self, cast: Cast) -> None:
        self._cast, self._rig, self._clocks = cast, cast.rig, cast.rig.clocks
        self._wrong_at = 0.0

    async def leap_to(self, day: date) -> None:
        """A leap to the right time. The jobs wait until the operator vouches for it."""
        await self._cast.come_to_rest()
        await self._clocks.leap_to(day)
        await self._moved()
        await self._require(_is_doubting, "a leap was not doubted")
        await self._trust()

    async def go_wrong(self, *, database_too: bool) -> None:
        await self._cast.come_to_rest()
        await self._clocks.go_wrong(database_too=database_too)
        await self._moved()
        await self._require(_is_doubting, "a wrong clock was not doubted")
        self._wrong_at = time.monotonic()
        self._cast.verdict.count("clock", "wrong with the database's" if database_too else "wrong alone")

    async def correct(self) -> None:
        await asyncio.sleep(self._wrong_at + _SPELL_SECONDS - time.monotonic())
        await self._cast.come_to_rest()
        await self._clocks.correct()
        await self._moved()
        later = self._clocks.now() + timedelta(days=1)
        for (what,) in await fetch(self._rig.database_url, _DONE_EARLY, later):
            self._cast.verdict.breach(Invariant.CLOCK, f"{what} on a wrong clock")
        await self._require(_is_believing, "a corrected clock was still doubted")

    async def finish_jobs(self) -> None:
        """Wait for today's passes, which pay what is owed and clear up after the wrong clock."""
        today = self._clocks.now().date().isoformat()

        def are_done(answer: Json) -> bool:
            passes = {job["name"]: job["last_pass"] for job in answer["jobs"] if job["state"] == "idle"}
            return all((last := passes.get(name)) and last["label"] == today for name in _JOBS)

        await self._require(are_done, f"the jobs did not finish their passes of {today}")
        for board, period in await fetch(self._rig.database_url, _TO_COME, today):
            self._cast.verdict.breach(Invariant.CLOCK, f"{board} still has scores of {period}")

    async def _moved(self) -> None:
        for records in self._cast.accounts:
            records.leaps.append(self._clocks.now())
        await self._cast.log_in()  # a token lasts a day

    async def _trust(self) -> None:
        """As `grantlane jobs trust-clock`. A server that sees the leap only afterwards doubts it again."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            service = self._rig.service(self._clocks.now)
            try:
                with calling(service.call) as call:
                    await clockwatch.trust(call)
            finally:
                await service.pool.close()
            if await self._until(_is_believing, 0.5):
                return
        self._cast.verdict.breach(Invariant.CLOCK, "the right clock was still doubted after `trust-clock`")

    async def _require(self, holds: Callable[[Json], bool], otherwise: str) -> None:
        if not await self._until(holds, _PATIENCE_SECONDS):
            said = [answer and _summary(answer) for answer in await self._answers()]
            self._cast.verdict.breach(Invariant.CLOCK, f"{otherwise}: {said}")

    async def _until(self, holds: Callable[[Json], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not all(answer and holds(answer) for answer in await self._answers()):
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(_LOOK_SECONDS)
        return True

    async def _answers(self) -> list[Json | None]:
        """What each server tells the operator."""
        request = encode_request("GET", "/api/ops/jobs", self._rig.ops_key)
        try:
            replies = [await server.wire.exchange(request) for server in self._rig.servers]
        except Lost:
            return [None]
        return [reply.body if reply.status == 200 else None for reply in replies]


def _summary(answer: Json) -> Json:
    jobs = {job["name"]: (job["state"], (job["last_pass"] or {}).get("label")) for job in answer["jobs"]}
    return jobs | {"clock_doubt": answer["clock_doubt"]}


def _is_doubting(answer: Json) -> bool:
    return answer["clock_doubt"] is not None


def _is_believing(answer: Json) -> bool:
    return answer["clock_doubt"] is None
