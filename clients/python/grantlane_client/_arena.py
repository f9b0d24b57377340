"""The arena, in which the server fights. Times are RFC 3339, on the server's clock."""

from collections.abc import Awaitable, Callable
from typing import Any

from grantlane_client import _routes as routes
from grantlane_client._patience import patiently
from grantlane_client._rules.keys import new_key
from grantlane_client._shapes import Fight, Lobby, Log
from grantlane_client._sync import Sync

_TRIES = 5


class Arena:
    def __init__(self, sync: Sync, save: Callable[[], Awaitable[object]]) -> None:
        self._sync, self._session, self._save = sync, sync.link.session, save

    async def lobby(self) -> Lobby:
        return await self._session.call(routes.read_lobby())

    async def enter(self) -> Lobby:
        """Save, and make the saved team the player's defence."""
        await self._save()
        return await self._session.call(routes.enter_arena())

    async def attack(self, offer: str, *, autoplay: bool = True) -> Fight:
        """Save, and spend a ticket. Without `autoplay`, go on with `act`."""
        await self._save()
        call = routes.start_attack({"request_id": new_key(), "offer": offer, "autoplay": autoplay})
        return await patiently(self._sync, call, _TRIES)

    async def act(self, fight: Fight, action: dict[str, Any] | None) -> Fight:
        """`fight` is the last answer. An `action` of None leaves the rest to autoplay."""
        call = routes.act_in_fight(
            {"fight": fight["fight"], "number": fight["actions"] + 1, "action": action}
        )
        return await patiently(self._sync, call, _TRIES)

    async def fight(self, fight: str) -> Fight:
        return await self._session.call(routes.read_fight(fight=fight))

    async def log(self) -> Log:
        return await self._session.call(routes.read_log())
