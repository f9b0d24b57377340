"""The other lanes of a thread. A game that changes slots tends to give each of them the same variable."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Protocol

from grantlane_client._device.device import Device
from grantlane_client._device.game import Game
from grantlane_client._json.differences import alike_texts

# A game has a few slots. A process of many bots must not pay for each pair of them.
_REMEMBERED = 8


class Neighbour(Protocol):
    device: Device
    game: Game
    is_attached: bool
    is_sealed: bool

    def capture(self) -> None: ...

    def evict(self) -> None:
        """The game now holds another slot's state."""


class _Recent(threading.local):
    def __init__(self) -> None:
        self.lanes: deque[Neighbour] = deque(maxlen=_REMEMBERED)


_recent = _Recent()


def join(own: Neighbour) -> None:
    _recent.lanes = deque([*_others(own), own], maxlen=_REMEMBERED)


def readers_of(own: Neighbour, text: str) -> list[Neighbour]:
    """The lanes, closed or not, that have read the state which `own` has just read as `text`."""
    return [
        lane
        for lane in _others(own)
        if _is_one_object(own.game, lane.game)
        # A `get` that builds a new state each time cannot be known by what it gave.
        or (_is_one_get(own.game, lane.game) and alike_texts(text, lane.game.last_text, time.time()))
    ]


def around(own: Neighbour, load: Callable[[], object]) -> object:
    """Run `load`, which calls `set`. A lane whose state that replaces stops, and keeps what it had."""
    others = [lane for lane in _others(own) if lane.is_attached and not lane.is_sealed]
    for lane in others:
        lane.capture()
    before = [lane.game.read() for lane in others]
    try:
        return load()
    finally:
        loaded, now = own.game.read() if others else None, time.time()
        for lane, was in zip(others, before, strict=True):
            if loaded is None or not alike_texts(held := lane.game.read(), loaded, now):
                continue
            is_shared = _is_one_object(own.game, lane.game) or _is_one_get(own.game, lane.game)
            if is_shared or not alike_texts(held, was, now):
                lane.evict()


def _others(own: Neighbour) -> list[Neighbour]:
    def slot(lane: Neighbour) -> tuple[object, str]:
        return lane.device.store.path or lane, lane.game.realm

    return [lane for lane in _recent.lanes if slot(lane) != slot(own)]


def _is_one_object(one: Game, other: Game) -> bool:
    return one.last_state is other.last_state and not isinstance(one.last_state, str | tuple | None)


def _is_one_get(one: Game, other: Game) -> bool:
    """A lambda is made anew for each `connect`, and is the same if it reads the same variables."""

    def parts(hook: Any) -> list[int]:
        if not hasattr(hook, "__code__"):
            return [id(hook)]
        bound = [*(hook.__defaults__ or ()), *(hook.__kwdefaults__ or {}).values(), *(hook.__closure__ or ())]
        return [*map(id, (hook.__code__, hook.__globals__, getattr(hook, "__self__", None), *bound))]

    return parts(one.hooks.get) == parts(other.hooks.get)
