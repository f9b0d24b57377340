"""Writes of one statement that are ready at the same moment share a trip and a commit.

Most of what a small write costs PostgreSQL is waking up and flushing its log. No write waits on a timer for
company, so convoys form only on a busy worker. If one fails, none of it is written, and each write is sent alone.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from asyncpg import Record

from grantlane.base.errors import Refusal

Arguments = Sequence[object]
# It gives a record for each write, or none at all if they must go alone.
Send = Callable[[list[Arguments]], Awaitable[list[Record]]]

# A convoy's rows stay locked until its last is written, so it takes only so many writes, and only small ones.
MOST = 32
MOST_BYTES = 64_000
# A condition for the statement's first write. With it a convoy gives up at a row that is locked, so that
# one player's lock neither holds up the others nor leads to a deadlock.
IMPATIENT = "set_config('lock_timeout', '20ms', true) IS NOT NULL"


class Convoy:
    """The request that forms it also sends it."""

    def __init__(self, first: Arguments) -> None:
        self._writes = [first]
        self._answers: list[asyncio.Future[Record | None]] = []
        self._has_left = False

    def has_room(self) -> bool:
        return not self._has_left and len(self._writes) < MOST

    def join(self, arguments: Arguments) -> Awaitable[Record | None]:
        """Gives this write's record once it is committed, or None if it must go alone. Raises `unavailable`."""
        self._writes.append(arguments)
        self._answers.append(asyncio.get_running_loop().create_future())
        return self._answers[-1]

    async def lead(self, connect: Callable[[], Awaitable[object]], send: Send) -> Record | None:
        """The same, for the first write. Others can join until there is a connection."""
        records: list[Record] = []
        refusal = None
        try:
            await connect()
            await asyncio.sleep(0)
            writes, self._writes, self._has_left = self._writes, [], True
            if self._answers:
                records = await send(writes)
        except Refusal as error:
            refusal = error
            raise
        finally:
            self._has_left = True
            self._answer(records, refusal)
        return records[0] if records else None

    def _answer(self, records: list[Record], refusal: Refusal | None) -> None:
        answers, self._answers = self._answers, []
        for place, answer in enumerate(answers, 1):
            if answer.cancelled():
                continue
            if refusal:
                answer.set_exception(refusal)
            else:
                answer.set_result(records[place] if records else None)
