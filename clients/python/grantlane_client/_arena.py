"""The arena, in which the server fights. Times are RFC 3339, on the server's clock."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypedDict, cast

from grantlane_client._patience import patiently
from grantlane_client._rules.keys import new_key
from grantlane_client._sync import Sync
from grantlane_client._wire import Player, Rating, Replay, Team, Unit

_TRIES = 5


class Opponent(TypedDict):
    offer: str
    player: Player
    units: list[Unit]


class Lobby(TypedDict):
    record: Rating
    tickets: int
    next_ticket_at: str | None
    week_ends_at: str
    rewards: list[int]
    defence: Team | None
    open_fight: str | None
    opponents: list[Opponent]


class Fight(TypedDict):
    fight: str
    attacker: list[Unit]
    defender: list[Unit]
    events: list[dict[str, Any]]
    actions: int
    # What there is to choose, while the fight is open.
    prompt: dict[str, Any] | None
    seconds: float | None
    winner: Literal["attacker", "defender"] | None
    abandoned: bool
    rating: int | None
    rating_change: int | None
    replay: Replay | None


class LogEntry(TypedDict):
    fight: str
    at: str
    player: Player | None
    winner: Literal["attacker", "defender"]
    rating_change: int | None


class Log(TypedDict):
    attacks: list[LogEntry]
    defences: list[LogEntry]


class Arena:
    def __init__(self, sync: Sync, save: Callable[[], Awaitable[object]]) -> None:
        self._sync, self._session, self._save = sync, sync.link.session, save

    async def lobby(self) -> Lobby:
        return cast(Lobby, await self._session.get("/api/arena"))

    async def enter(self) -> Lobby:
        """Save, and make the saved team the player's defence."""
        await self._save()
        return cast(Lobby, await self._session.post("/api/arena/enter", {}))

    async def attack(self, offer: str, *, autoplay: bool = True) -> Fight:
        """Save, and spend a ticket. Without `autoplay`, go on with `act`."""
        await self._save()
        body = {"request_id": new_key(), "offer": offer, "autoplay": autoplay}
        return cast(Fight, await patiently(self._sync, "/api/arena/attack", body, _TRIES))

    async def act(self, fight: Fight, action: dict[str, Any] | None) -> Fight:
        """`fight` is the last answer. An `action` of None leaves the rest to autoplay."""
        body = {"fight": fight["fight"], "number": fight["actions"] + 1, "action": action}
        return cast(Fight, await patiently(self._sync, "/api/arena/act", body, _TRIES))

    async def fight(self, fight: str) -> Fight:
        return cast(Fight, await self._session.get("/api/arena/fight", fight=fight))

    async def log(self) -> Log:
        return cast(Log, await self._session.get("/api/arena/log"))
