"""Keyed writes, which wait in the copy until the server answers, and the calls that wait for them."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from grantlane_client import _items
from grantlane_client._copy import Copy, Write
from grantlane_client._errors import GrantlaneError, failure, is_verdict
from grantlane_client._json import encode
from grantlane_client._link import Link
from grantlane_client._profiles import new_key

DISMANTLE = "/api/dismantle"
_MOST_WRITES = 10_000
_T = TypeVar("_T")


class _Caller(NamedTuple):
    future: asyncio.Future[Any]
    # Picks the call's result from the server's answer.
    result: Callable[[Any], Any]


def claim_path(reward: str) -> str:
    return f"/api/claim/{quote(reward, safe='')}"


def awaits_dismantle(copy: Copy) -> bool:
    """A dismantle is pinned to a `base_ver` once it has been sent. No save may pass it until it is answered."""
    return bool(copy.outbox) and "base_ver" in copy.outbox[0]["body"]


class Outbox:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._callers: dict[str, _Caller] = {}
        self._answers: dict[str, Any] = {}

    def add(
        self, path: str, body: dict[str, Any], key: str, result: Callable[[Any], _T]
    ) -> asyncio.Future[_T]:
        device = self._link.device
        if len(device.copy.outbox) >= _MOST_WRITES:
            raise GrantlaneError("outbox_full", f"{_MOST_WRITES} writes are waiting for the server")
        write_id = new_key()
        try:
            body = json.loads(encode({**body, key: write_id}))
        except (TypeError, ValueError) as error:
            raise failure("bad_request", "the arguments are not JSON", error) from error
        device.capture()
        device.copy.outbox.append(Write(id=write_id, path=path, body=body))
        device.keep()
        self._callers[write_id] = _Caller(asyncio.get_running_loop().create_future(), result)
        return self._callers[write_id].future

    async def send(self) -> None:
        """Send those that are waiting now, in order. The state that they were made in has just been saved."""
        link, copy = self._link, self._link.device.copy
        for position, write in enumerate(list(copy.outbox)):
            if write["path"] == DISMANTLE and position:
                return  # the items may come from the writes before it, so those are applied and saved first
            try:
                await (self.dismantle(link.hold.epoch) if write["path"] == DISMANTLE else self._post(write))
            except GrantlaneError as error:
                if not is_verdict(error):
                    raise
                self._finish(write)
                self._reject(write["id"], error)

    async def _post(self, write: Write) -> None:
        answer = await self._link.session.post(
            write["path"], {"epoch": self._link.hold.epoch, **write["body"]}
        )
        self._link.hold.grants_wait |= bool(answer.get("grant"))
        self._answers[write["id"]] = answer
        self._finish(write)

    async def dismantle(self, epoch: str | None) -> None:
        device, copy = self._link.device, self._link.device.copy
        write = copy.outbox[0]
        write["body"].setdefault("base_ver", copy.ver)
        device.keep()
        answer = await self._link.session.post(DISMANTLE, {"epoch": epoch, **write["body"]})
        # By uid and not by the answer's patch, since the game may have moved its items meanwhile.
        uids, state = set(write["body"]["uids"]), device.draft()
        _items.remove(state, device.inventory, uids)
        device.replace(encode(state))
        if copy.base is not None:
            base = json.loads(copy.base)
            _items.remove(base, device.inventory, uids)
            copy.base = encode(base)
        copy.ver = answer["ver"]
        self._link.hold.grants_wait = True
        self._answers[write["id"]] = answer
        self._finish(write)

    def unpin(self) -> None:
        """For a dismantle that is known not to have landed."""
        for write in self._link.device.copy.outbox[:1]:
            write["body"].pop("base_ver", None)

    def deliver(self) -> None:
        """Hand over the answers, now that their grants are applied."""
        for write_id, answer in self._answers.items():
            if (caller := self._callers.pop(write_id, None)) and not caller.future.done():
                caller.future.set_result(caller.result(answer))
        self._answers.clear()

    def release(self, error: GrantlaneError) -> None:
        """Stop the callers' wait. Their writes stay in the copy."""
        self.deliver()
        for caller in self._callers.values():
            if not caller.future.done():
                caller.future.set_exception(error)
                caller.future.exception()  # nothing is lost, so asyncio need not log it if nobody waits
        self._callers.clear()

    def clear(self, error: GrantlaneError) -> None:
        dropped, self._link.device.copy.outbox = self._link.device.copy.outbox, []
        for write in dropped:
            self._reject(write["id"], error)

    def _finish(self, write: Write) -> None:
        self._link.device.copy.outbox.remove(write)
        self._link.device.keep()

    def _reject(self, write_id: str, error: GrantlaneError) -> None:
        if (caller := self._callers.pop(write_id, None)) and not caller.future.done():
            caller.future.set_exception(error)
        else:
            self._link.device.report(error)
