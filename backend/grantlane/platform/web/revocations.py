"""The table `revocations`, and a worker's copy of it, by which a token is checked without the database."""

import asyncio
from datetime import UTC, datetime, timedelta
from time import monotonic
from uuid import UUID

from msgspec.structs import astuple, replace

from grantlane.base.db.query import Query
from grantlane.platform.call import Call
from grantlane.platform.web.standing import Access
from grantlane.platform.web.tokens import Token
from grantlane.settings import LONGEST_TOKEN

_COLUMNS = ", ".join(Access.__struct_fields__)

_READ = Query(f"SELECT {_COLUMNS} FROM revocations WHERE account_id = $1")

# It gives one row even if nothing has changed, for the time.
_CHANGED_SINCE = Query(f"""
    SELECT now(), account_id, {_COLUMNS} FROM (SELECT) AS one LEFT JOIN revocations ON changed_at >= $1
""")

_WRITE = Query(
    f"""
    INSERT INTO revocations (account_id, {_COLUMNS})
    VALUES ($1, $2, $3, $4, $5, $6, $7, greatest(clock_timestamp(), $8::timestamptz + interval '1 microsecond'))
    ON CONFLICT (account_id) DO UPDATE
    SET ({_COLUMNS}) = ({", ".join(f"excluded.{name}" for name in Access.__struct_fields__)})
    RETURNING changed_at
    """,
    writes="revocations",
)

# $1 is a list of accounts, and $2 the time.
BANNED_AMONG = Query("""
    SELECT account_id FROM revocations
    WHERE account_id = ANY($1) AND ban_reason IS NOT NULL AND (ban_until IS NULL OR ban_until > $2)
""")

PRUNE = Query("DELETE FROM revocations WHERE keep_until < $1", writes="revocations")

_HORIZON = Query("SELECT max(until) FROM token_horizons")
_NOTE_HORIZON = Query(
    "INSERT INTO token_horizons VALUES ($1) ON CONFLICT DO NOTHING", writes="token_horizons"
)
PRUNE_HORIZONS = Query("DELETE FROM token_horizons WHERE until < $1", writes="token_horizons")

FOR_EVER = datetime(9999, 1, 1, tzinfo=UTC)
# Room for servers whose clocks differ.
SKEW = timedelta(hours=1)
# A row is stamped before it commits, so each poll looks back this far.
_OVERLAP = timedelta(seconds=30)
# Reading it all now and then drops pruned rows, and finds restored ones, which keep their old stamps.
_RELOAD_SECONDS = 300
# A worker's own write counts before it commits. If no poll has seen it after this long, it was rolled back.
_COMMIT_SECONDS = 10
_PING_SECONDS = 15


class Revocations:
    def __init__(self) -> None:
        self._polled: dict[UUID, Access] = {}
        self._own: dict[UUID, tuple[Access, float]] = {}
        self._polled_at: datetime | None = None
        self._reload_at = 0.0
        self._polling = asyncio.Lock()

    @property
    def loaded(self) -> bool:
        return self._polled_at is not None

    def check(self, token: Token, now: datetime) -> None:
        standing = self._polled.get(token.account)
        if self._own and (own := self._own.get(token.account)):
            standing = own[0] if standing is None or own[0].changed_at > standing.changed_at else standing
        # Past `keep_until` the row may have been pruned, and a login since then has the first series again.
        if standing is not None and now <= standing.keep_until:
            standing.check(token, now)

    def note(self, account: UUID, standing: Access) -> None:
        self._own[account] = standing, monotonic()

    async def poll(self, call: Call, *, only_to_load: bool = False) -> None:
        """Raises `unavailable`."""
        # Connect before queueing, so that requests do not wait in turn for a database that is away.
        await call.db.ping(_PING_SECONDS)
        async with self._polling:
            if only_to_load and self.loaded:
                return
            started = monotonic()
            since = self._polled_at - _OVERLAP if self._polled_at and started < self._reload_at else None
            rows = await call.db.fetch(_CHANGED_SINCE, since or Access().changed_at)
            if since is None:
                self._polled, self._reload_at = {}, started + _RELOAD_SECONDS
            self._polled.update({row[1]: Access(*row[2:]) for row in rows if row[1] is not None})
            self._polled_at = rows[0][0]
            self._own = {each: own for each, own in self._own.items() if started - own[1] < _COMMIT_SECONDS}


async def all_expired_at(call: Call) -> datetime:
    """When every token issued so far will have expired, whatever its lifetime was set to or its clock said."""
    horizon: datetime | None = await call.db.value(_HORIZON)
    return max(_by_this_clock(call), horizon or call.now)


async def note_horizon(call: Call) -> None:
    """Before a doubted clock issues a token. If it is ahead, revocations must be kept until its time has come."""
    midnight = (_by_this_clock(call) + timedelta(days=1)).replace(hour=0, minute=0, second=0, microsecond=0)
    await call.db.run(_NOTE_HORIZON, midnight)


def _by_this_clock(call: Call) -> datetime:
    return call.now + max(LONGEST_TOKEN, timedelta(hours=call.settings.token_hours)) + SKEW


async def read(call: Call) -> Access:
    """From the table, not from the worker's copy."""
    return Access(*await call.db.one(_READ, call.account) or ())


async def write(call: Call, standing: Access) -> None:
    """Only under the account's lock, and of a standing that was read under it."""
    # Without the row, the next series would come from the clock, and could be below one that tokens hold.
    keep_until = max(await all_expired_at(call), standing.series_began + SKEW)
    if standing.is_banned(call.now):
        keep_until = max(keep_until, standing.ban_until or FOR_EVER)
    standing = replace(standing, keep_until=keep_until)
    changed_at = await call.db.value(_WRITE, call.account, *astuple(standing))
    call.kept(Revocations).note(call.account, replace(standing, changed_at=changed_at))
