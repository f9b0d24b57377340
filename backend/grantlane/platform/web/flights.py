"""What the requests under way hold of a worker's memory."""

from collections.abc import Hashable

from msgspec import Struct

from grantlane.base.errors import Refusal
from grantlane.config.model import Limits
from grantlane.platform.web.deadlines import Deadlines
from grantlane.platform.web.pace import Pace

# All of a body but the save itself: claims, an ops grant, a login.
ENVELOPE_BYTES = 1_000_000
MOST_BYTES = 256_000_000
_LEAST_EACH = 16_000_000
_LEAST_REQUESTS = 100
# A body up to this size may use half as much again, so that large ones never shut out the usual save.
SMALL_BYTES = 256_000


class _Held(Struct, gc=False):
    requests: int = 0
    bytes: int = 0


class Flights:
    """One worker's."""

    def __init__(self, limits: Limits, requests_each: float) -> None:
        """`requests_each` is how many an owner may have under way, or 0 for any number."""
        # An upload as it came and once inflated, and another beside it.
        self.bytes_each = max(3 * (limits.save_bytes + ENVELOPE_BYTES), _LEAST_EACH)
        self.most_bytes = max(MOST_BYTES, 2 * self.bytes_each)
        self.requests_each = max(requests_each, _LEAST_REQUESTS) if requests_each else 0
        self.bytes = 0
        self.deadlines = Deadlines()
        self.answers = Pace()
        self.owners: dict[Hashable, _Held] = {}


class Flight:
    """One request's, or one answer's. As a context manager, it lets go of all that it holds."""

    __slots__ = ("_all", "_bytes", "_held", "deadlines", "owner")

    def __init__(self, flights: Flights, owner: Hashable) -> None:
        self._all, self.owner, self._bytes = flights, owner, 0
        self.deadlines = flights.deadlines

    def __enter__(self) -> "Flight":
        owners = self._all.owners
        self._held = owners.get(self.owner) or owners.setdefault(self.owner, _Held())
        self._held.requests += 1
        return self

    def __exit__(self, *_: object) -> None:
        self.add(-self._bytes)
        self._held.requests -= 1
        if not self._held.requests:
            del self._all.owners[self.owner]

    @property
    def requests(self) -> int:
        """All that its owner has under way."""
        return self._held.requests

    def check_requests(self) -> None:
        if 0 < self._all.requests_each < self.requests:
            raise Refusal("rate_limited", "too many requests from this account are under way", retry_after=1)

    def add(self, size: int) -> None:
        self._bytes += size
        self._held.bytes += size
        self._all.bytes += size

    async def keep_pace(self, size: int) -> None:
        """Of an answer."""
        await self._all.answers.keep(self.owner, size)

    def hold(self, size: int) -> None:
        """Add bytes of the request's body, unless they are too many. A slow transfer then makes room for the retry."""
        if self._held.bytes + size > self._all.bytes_each:
            self.deadlines.make_room(SMALL_BYTES, self.owner)
            raise Refusal("rate_limited", "too many bytes from this caller are under way", retry_after=2)
        most = self._all.most_bytes
        if self._all.bytes + size > (most if self._bytes + size > SMALL_BYTES else most + most // 2):
            self.deadlines.make_room(SMALL_BYTES)
            raise _busy()
        self.add(size)


def check_answer(flights: Flights, owner: Hashable, size: int) -> None:
    """The request may have written, so this is no 429. An export can be over any bound, so one always fits."""
    held = flights.owners[owner].bytes if owner in flights.owners else 0
    is_over_share = held and held + size > flights.bytes_each
    if is_over_share or flights.bytes >= flights.most_bytes:
        flights.deadlines.make_room(SMALL_BYTES, owner if is_over_share else None)
        raise _busy()


def _busy() -> Refusal:
    return Refusal("unavailable", "too many bytes are under way; send the same request again", retry_after=2)
