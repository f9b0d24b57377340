"""Hand out the operations, and kill a server or PostgreSQL at seeded points among them."""

import asyncio
from random import Random

from tools.faults.rig import Rig
from tools.faults.verdict import Verdict


class Schedule:
    """Operations wait at a kill's point until the last victim is back, so that every kill meets traffic."""

    def __init__(self, seed: int, operations: int, kills: int) -> None:
        self._dice = Random(f"{seed} kills")
        self._operations = operations
        self._begun = 0
        # One in each equal stretch of the run, away from its ends.
        self._points = [
            int((each + self._dice.uniform(0.2, 0.8)) * operations / kills) for each in range(kills)
        ]
        self._changed = asyncio.Condition()

    async def begin_operation(self) -> bool:
        """False once they are all handed out."""
        async with self._changed:
            await self._changed.wait_for(lambda: not self._is_kill_due())
            self._begun += 1
            self._changed.notify_all()
            return self._begun <= self._operations

    async def kill(self, rig: Rig, verdict: Verdict) -> None:
        """Servers and PostgreSQL take turns."""
        for turn in range(len(self._points)):
            async with self._changed:
                await self._changed.wait_for(self._is_kill_due)
                del self._points[0]
                self._changed.notify_all()
            await asyncio.sleep(self._dice.uniform(0.005, 0.05))
            if turn % 2:
                rig.kill_postgres()
            else:
                server = self._dice.choice(rig.servers)
                server.kill()
                server.start()
            verdict.count("kills", "PostgreSQL" if turn % 2 else "server")
            await rig.wait_until_healthy()

    def _is_kill_due(self) -> bool:
        return bool(self._points) and self._begun >= self._points[0]
