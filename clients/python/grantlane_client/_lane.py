"""A connected game."""

import asyncio
import json
from contextlib import suppress
from typing import Self

from grantlane_client import _items
from grantlane_client._account import Account
from grantlane_client._arena import Arena
from grantlane_client._autosave import Autosave
from grantlane_client._boards import Boards, Tiles
from grantlane_client._copy import Claim
from grantlane_client._economy import Economy
from grantlane_client._errors import GrantlaneError
from grantlane_client._json import encode, text_of
from grantlane_client._pvp import Pvp
from grantlane_client._status import is_halting
from grantlane_client._sync import Sync
from grantlane_client._types import State, Status
from grantlane_client._wire import Uid

_CLOSING_SECONDS = 10
_LONGEST_KEY = 200


class Lane(Economy):
    """Made by `connect`. `async with` closes it."""

    def __init__(self, sync: Sync, autosave: Autosave) -> None:
        super().__init__(sync, autosave)
        self._device = sync.link.device
        self.account = Account(sync)
        self.boards, self.tiles = Boards(self._session, self._write), Tiles(self._session, self._write)
        self.pvp, self.arena = Pvp(sync), Arena(sync, self.save)

    @property
    def status(self) -> Status:
        return self._sync.status

    async def save(self) -> Status:
        """Send everything now. It returns when that is stored or cannot be; the status says which."""
        return await self._round(poll=False)

    async def drain(self) -> Status:
        """As `save`, and also check that this client still holds the realm, and fetch pending grants."""
        return await self._round(poll=True)

    def consume(self, uid: Uid, reason: str) -> None:
        """Take the item out of the state, if it is still there, and destroy it with the next save."""
        self._require_open()
        # The server would refuse every save that carried such a claim.
        for text in (str(uid), reason):
            if not (isinstance(text, str) and 0 < len(text) <= _LONGEST_KEY and text.isprintable()):
                raise GrantlaneError(
                    "bad_request", f"a uid or reason is 1 to {_LONGEST_KEY} printable characters"
                )
        device, state = self._device, self._device.draft()
        _items.remove(state, device.inventory, {str(uid)})
        if (text := encode(state)) != device.copy.state:
            device.replace(text)
        device.copy.claims.append(Claim(uid=str(uid), reason=reason))
        device.keep()
        self._sync.show()

    async def take_over(self) -> Status:
        """Take the realm from another device or, if `signed_out`, go on as a new account. Only if the player asks."""
        async with self._sync.turn:
            self._sync.link.starts_anew = self.status.code == "signed_out"
            # The realm may have been taken without this client having heard yet.
            await self._sync.round(poll=True)
            if self.status.state != "conflict" and is_halting(self._sync.trouble):
                self._sync.start_over()
                await self._sync.round()
            return self.status

    async def fresh_start(self, state: State | None = None) -> Status:
        """Start again from `state`, by default a new game. The old items are destroyed, and the wallet stays."""
        self._require_open()
        async with self._sync.turn:
            if self._device.copy.outbox:
                # Waiting battles go first, while the stored save still meets their gates.
                await self._sync.round()
            device, copy = self._device, self._device.copy
            new, old = json.loads(device.fresh() if state is None else text_of(state)), device.draft()
            gone = {each.uid for each in _items.held(old, device.inventory)}
            gone |= {each.uid for each in _items.held(json.loads(copy.base or "{}"), device.inventory)}
            gone -= {each.uid for each in _items.held(new, device.inventory)}
            device.replace(encode(device.with_ack(new, device.ack()) if device.shape else new))
            copy.claims += [Claim(uid=uid, reason="fresh_start") for uid in sorted(gone)]
            copy.force, self._sync.link.hold.refused = True, None
            device.keep()
            return await self._sync.round()

    async def revert(self) -> Status:
        """Drop unsent progress, and take the server's save. Offline, it does nothing."""
        async with self._sync.turn:
            return await self._sync.revert()

    async def close(self) -> None:
        """Try to save, keep the rest on the device, and stop."""
        sync = self._sync
        if sync.is_closed:
            return
        sync.withdraw_question()
        try:
            await self._autosave.stop()
            with suppress(TimeoutError):
                async with asyncio.timeout(_CLOSING_SECONDS), sync.turn:
                    await sync.round()
        finally:
            sync.withdraw_question()
            with suppress(GrantlaneError):
                self._device.capture()
            sync.is_closed = True
            sync.outbox.callers.release(
                GrantlaneError("closed", "the lane is closed; the write waits in its store")
            )
            self._device.store.close()
            await self._session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _round(self, *, poll: bool) -> Status:
        async with self._sync.turn:
            self._sync.link.hold.refused = None
            status = await self._sync.round(poll=poll)
        if status.state == "offline":
            self._autosave.hurry()
        return status
