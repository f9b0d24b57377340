"""A ladder's copy in Valkey or Redis: a sorted set of its keys, which gives a rank in O(log n).

No write waits for it. While a ladder has a row in `board_copies`, the statement that moves an entry also adds the old
and the new key to `board_changes`, the journal, and copy_upkeep.py moves those into the set. It also holds a stamp,
which changes with every batch, and which that row repeats. When the two agree, the set is exactly the ladder less the
journal, so a reader corrects for the journal and gets the true rank. After a flush, a crash or a failover they
differ: readers then count in PostgreSQL, until the set is built again.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Collection
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from grantlane.features.boards import queries
from grantlane.platform.call import Call

if TYPE_CHECKING:
    from valkey.asyncio import Valkey

log = logging.getLogger("grantlane")

Id = tuple[str, str]

# No entry's key starts with this, and it sorts after them all.
_STAMP = b"\xff"
_READ_SECONDS = 0.5
_WRITE_SECONDS = 10
# A set that no server tends any more goes by itself.
_IDLE_SECONDS = 24 * 3600
# A reader can come between a batch's arrival and its commit.
_TRIES = 3
_BATCH_SECONDS = 0.002


class Away(Exception):
    """Valkey did not answer, or refused."""


class Sets:
    def __init__(self) -> None:
        self.is_up = False
        self._client: Valkey | None = None
        self._prefix = ""
        self._has_warned = False

    def connect(self, call: Call, url: str) -> None:
        from valkey.asyncio import Valkey  # slow to load

        self._client = Valkey.from_url(url)
        # So that games with different secrets can share a Valkey.
        self._prefix = f"grantlane:{call.keyed('boards').hex()[:8]}"

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def count(self, ladder: Id, stamp: bytes, key: bytes) -> tuple[int, int] | None:
        """How many keys come before this one, and how many there are. None if the set has another stamp."""
        name = self._name(ladder)
        found, before, size = await self._at_once(
            _READ_SECONDS, ("ZSCORE", name, stamp), ("ZLEXCOUNT", name, "-", b"(" + key), ("ZCARD", name)
        )
        return None if found is None else (before, size - 1)

    async def has(self, ladder: Id, stamp: bytes | None) -> bool:
        name = self._name(ladder)
        found, _ = await self._at_once(
            _READ_SECONDS, ("ZSCORE", name, stamp or ""), ("EXPIRE", name, _IDLE_SECONDS)
        )
        return found is not None

    async def move(
        self, ladder: Id, stamp: bytes, old: Collection[bytes], new: Collection[bytes]
    ) -> bytes | None:
        """Returns the next stamp, or None if the set turns out not to have had this one."""
        name, following = self._name(ladder), _new_stamp()
        found, *_ = await self._at_once(
            _WRITE_SECONDS,
            ("ZSCORE", name, stamp),
            ("ZREM", name, stamp, *old),
            _add(name, [following, *new]),
        )
        return None if found is None else following

    async def build(self, ladder: Id, pages: AsyncIterator[list[bytes]]) -> bytes:
        """It is made aside, and then takes the old set's place at once."""
        name, stamp, size = self._name(ladder), _new_stamp(), 1
        # In a cluster, the braces put it into the slot of `name`.
        aside = f"{{{name}}}:{uuid4().hex}"
        async for keys in pages:
            await self._at_once(_WRITE_SECONDS, _add(aside, keys), ("EXPIRE", aside, 600))
            size += len(keys)
        _, found = await self._at_once(_WRITE_SECONDS, _add(aside, [stamp]), ("ZCARD", aside))
        if found != size:
            await self._at_once(_WRITE_SECONDS, ("UNLINK", aside))
            raise Away("it lost a set that was being built")
        swap = (("UNLINK", name), ("RENAME", aside, name), ("EXPIRE", name, _IDLE_SECONDS))
        await self._at_once(_WRITE_SECONDS, *swap)
        return stamp

    async def drop(self, ladder: Id) -> None:
        await self._at_once(_WRITE_SECONDS, ("UNLINK", self._name(ladder)))

    async def ping(self) -> None:
        await self._at_once(_READ_SECONDS, ("PING",))

    def _name(self, ladder: Id) -> str:
        return ":".join([self._prefix, *ladder])

    async def _at_once(self, seconds: float, *commands: tuple[Any, ...]) -> list[Any]:
        """One MULTI."""
        from valkey import ValkeyError

        assert self._client is not None
        pipeline: Any = self._client.pipeline(transaction=True)
        for command in commands:
            pipeline.execute_command(*command)
        try:
            async with asyncio.timeout(seconds):
                results: list[Any] = await pipeline.execute()
        except (ValkeyError, OSError) as error:
            # Its message can quote a command, or the URL.
            if not self._has_warned:
                log.warning("Valkey is away (%s), so ranks are counted in PostgreSQL", type(error).__name__)
            self.is_up, self._has_warned = False, True
            raise Away from None
        self.is_up = True
        return results

    def recovered(self) -> None:
        if self._has_warned:
            log.info("Valkey is back")
        self._has_warned = False


def _new_stamp() -> bytes:
    return _STAMP + secrets.token_bytes(16)


def _add(name: str, keys: Collection[bytes]) -> tuple[Any, ...]:
    """With one score for all, a sorted set is ordered by its members' bytes."""
    return ("ZADD", name, *(part for key in keys for part in (b"0", key)))


async def count(call: Call, ladder: Id, key: bytes) -> tuple[int, int] | None:
    """How many entries come before this key, and how many there are. None if the copy cannot tell."""
    sets = call.kept(Sets)
    for attempt in range(_TRIES if sets.is_up else 0):
        await asyncio.sleep(attempt * _BATCH_SECONDS)
        row = await call.db.one(queries.CORRECTION, *ladder, key)
        if row is None or row["stamp"] is None:
            return None
        try:
            if counted := await sets.count(ladder, row["stamp"], key):
                return counted[0] + row[1], counted[1] + row[2]
        except Away:
            return None
    return None
