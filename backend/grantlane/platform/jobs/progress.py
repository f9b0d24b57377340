"""How far a pass has come, and which pass is next."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from msgspec import Struct

# The wait before each new try at the accounts that failed.
RETRIES = (timedelta(minutes=15), timedelta(hours=1), timedelta(hours=4))
# After an outage.
PAUSE = timedelta(minutes=1)
_RETRY_WITHIN = timedelta(days=1)


class Progress(Struct):
    """A row of `job_passes`, after its job."""

    label: str
    started_at: datetime
    # When work on it may go on. None once there is no more to do.
    due_at: datetime | None
    # When it last came to its end. From then on, only the accounts that failed are visited.
    finished_at: datetime | None = None
    retries: int = 0
    # Every account up to this one has been dealt with.
    cursor: UUID | None = None
    visited: int = 0
    failed: int = 0
    # After a worker has died: the account being visited, and how many more have died on it.
    suspect: UUID | None = None
    deaths: int = 0
    # Outages in a row at this cursor, and the cause of the last.
    pauses: int = 0
    error: str | None = None
    # Time spent waiting for the write budget.
    slowed_seconds: float = 0.0

    @property
    def is_retry(self) -> bool:
        return self.finished_at is not None

    def advance(self, account: UUID) -> None:
        self.cursor, self.suspect, self.deaths, self.pauses, self.error = account, None, 0, 0, None

    def pause(self, cause: str, now: datetime) -> None:
        self.suspect, self.error, self.due_at = None, cause, now + PAUSE
        self.pauses += 1

    def end(self, now: datetime) -> None:
        self.retries += self.is_retry
        self.finished_at, self.cursor, self.pauses, self.error = now, None, 0, None
        self.due_at = now + RETRIES[self.retries] if self.failed and self.retries < len(RETRIES) else None


def next_pass(passes: Sequence[Progress], wanted: str | None, now: datetime) -> Progress | None:
    """`passes` are oldest first. The one that is returned may not be due yet."""
    if wanted is None:
        # A job may stop asking once its pass has ended, and the accounts that failed are still owed it.
        owed = [
            (each.due_at, each.label, each)
            for each in passes
            if each.due_at and each.finished_at and now - each.finished_at < _RETRY_WITHIN
        ]
        return min(owed)[2] if owed else None
    # To start afresh each day would never reach the last accounts, if a pass took longer than that.
    if unfinished := next((each for each in passes if not each.is_retry), None):
        return unfinished
    known = next((each for each in passes if each.label == wanted), None)
    if known is None:
        return Progress(wanted, now, now)
    return known if known.due_at else None
