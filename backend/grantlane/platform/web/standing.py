"""Which of an account's tokens are revoked, and whether it is banned."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from grantlane.base.errors import Refusal
from grantlane.platform.web.tokens import Token

# Every worker holds them all, so one account may not add more.
_SESSIONS = 100
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


class Access(Struct, frozen=True, gc=False):
    """A row of `revocations`. The defaults are an account that has none."""

    # Tokens of an earlier series are revoked. A login copies it, so no two servers' clocks are compared.
    series: int = 0
    # Sessions that have logged out, and beside each, when its last token will have expired.
    sessions: list[int] = []
    sessions_until: list[datetime] = []
    # Banned if there is a reason, and for ever if there is no end.
    ban_reason: str | None = None
    ban_until: datetime | None = None
    # After this the row says nothing, and is pruned.
    keep_until: datetime = _LONG_AGO
    # By the database's clock. It rises with every write.
    changed_at: datetime = _LONG_AGO

    @property
    def series_began(self) -> datetime:
        return _LONG_AGO + timedelta(microseconds=self.series)

    def is_banned(self, now: datetime) -> bool:
        return self.ban_reason is not None and (self.ban_until is None or now < self.ban_until)

    def check_ban(self, now: datetime) -> None:
        if self.is_banned(now):
            raise Refusal("banned", "this account is banned", reason=self.ban_reason, until=self.ban_until)

    def check(self, token: Token, now: datetime) -> None:
        if token.series < self.series or token.session in self.sessions:
            raise Refusal("unauthorized", "the token has been revoked; log in again")
        self.check_ban(now)

    def without_any_session(self, now: datetime) -> "Access":
        # From the clock, so that it is also above the series of a row that has been pruned or lost.
        series = max(self.series + 1, (now - _LONG_AGO) // timedelta(microseconds=1))
        return replace(self, series=series, sessions=[], sessions_until=[])

    def without_session(self, session: int, until: datetime, now: datetime, *, prune: bool) -> "Access":
        ends = zip(self.sessions, self.sessions_until, strict=True)
        ended = {each: end for each, end in ends if end > now or not prune}
        if len(ended) >= _SESSIONS:
            return self.without_any_session(now)
        ended[session] = until
        return replace(self, sessions=list(ended), sessions_until=list(ended.values()))
