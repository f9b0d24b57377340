"""Whether the database would take a save."""

import asyncio
from contextlib import suppress
from time import monotonic

import asyncpg

from grantlane.base.db.pool import Pool
from grantlane.base.db.query import Query
from grantlane.base.db.session import Session
from grantlane.base.errors import Refusal

_SECONDS = 3
# Anybody may ask, and each try leaves a few dead rows in the catalogue.
_TRY_AGAIN_SECONDS = 30

_IS_READ_ONLY = Query("SELECT current_setting('transaction_read_only')::boolean")


def _grow() -> Query:
    """Changing a row would not do: that works on a full disk for as long as its page has room."""
    return Query("CREATE TEMPORARY TABLE grantlane_health ON COMMIT DROP AS SELECT true")


class Health:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        # When a write last worked, and how many failures the pool had seen by then.
        self._wrote: tuple[float, int] | None = None

    async def require(self) -> None:
        """Raises `unavailable`."""
        session = Session(self._pool)
        session.owner = Health
        try:
            async with asyncio.timeout(_SECONDS):
                await self._try(session)
        except TimeoutError:
            raise _unwell("does not answer") from None
        finally:
            session.release()

    async def _try(self, session: Session) -> None:
        if await session.value(_IS_READ_ONLY):
            # After a failover, a new connection may reach the new primary.
            session.release(broken=True)
            raise _unwell("is read-only")
        failures, now = self._pool.failures, monotonic()
        if self._wrote and now - self._wrote[0] < _TRY_AGAIN_SECONDS and self._wrote[1] == failures:
            return
        try:
            with suppress(asyncpg.InsufficientPrivilegeError):
                await session.fetch(_grow())
        except Refusal:
            raise _unwell("takes no writes; its disk may be full") from None
        self._wrote = now, failures


def _unwell(how: str) -> Refusal:
    return Refusal("unavailable", f"the database {how}", retry_after=1)
