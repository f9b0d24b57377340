"""The game's state and this device's copy of it, kept in step. Nothing here waits, so each change is atomic."""

import json
import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from grantlane_client._copy import Copy
from grantlane_client._errors import GrantlaneError, failure
from grantlane_client._json import encode, text_of
from grantlane_client._pointer import Path, at, parse, put
from grantlane_client._profiles import Profile, Profiles
from grantlane_client._store import Store
from grantlane_client._types import Hooks, State
from grantlane_client._wire import Inventory, Shape

_log = logging.getLogger("grantlane_client")
_T = TypeVar("_T")


class Device:
    def __init__(self, hooks: Hooks, store: Store, realm: str, schema: int) -> None:
        self.hooks, self.store, self._realm, self.schema = hooks, store, realm, schema
        self.profiles = Profiles(store)
        self.shape: Shape | None = json.loads(store.get("shape") or "null")
        self.storage_failure: GrantlaneError | None = None
        self.copy = Copy()
        # What `get` gave when last asked.
        self._seen: str | None = None

    @property
    def inventory(self) -> Inventory | None:
        return self.shape["inventory"] if self.shape else None

    @property
    def ack_path(self) -> Path:
        assert self.shape, "only an opened realm has an ack"
        return parse(self.shape["ack"])

    def load(self, profile: Profile, *, adopt: bool = False) -> None:
        """Give the game this profile's copy. With none, it is a new game or, to `adopt`, what the game has."""
        copy = Copy.load(self.store, self._name(profile))
        if copy is None:
            blank = self.fresh()
            own = adopt and self._call("get") is not None
            copy = Copy(self._read("get") if own else blank, blank=blank, played_at=time.time())
        # A state of a shape that this build does not know is neither shown to it nor written over.
        self._hand_over(self.fresh() if copy.schema > self.schema else copy.state)
        copy.schema = max(copy.schema, self.schema)
        self.profiles.use(profile)
        self.copy = copy
        self.keep()

    def require_current(self) -> None:
        if self.copy.schema > self.schema:
            raise GrantlaneError("client_outdated", "a newer build made this device's save; update the game")

    def fresh(self) -> str:
        return self._read("fresh")

    def capture(self) -> None:
        """Bring the copy up to the game. The copy's ack rules, so a game cannot lose it or bring back an old one."""
        self.require_current()
        text = self._read("get")
        if text == self._seen:
            return
        self._seen = text
        if self.copy.generation is not None:
            text = encode(self.with_ack(json.loads(text), self.ack()))
        if text != self.copy.state:
            self.copy.state, self.copy.played_at = text, time.time()
            self.keep()

    def draft(self) -> State:
        self.capture()
        state: State = json.loads(self.copy.state)
        return state

    def replace(self, text: str) -> None:
        """Give the game a new state. The caller changes what goes with it, and then calls `keep`."""
        self._hand_over(text)
        self.copy.state = text

    def ack(self) -> Any:
        return at(json.loads(self.copy.state), self.ack_path)

    def with_ack(self, state: State, ack: Any) -> State:
        if ack is not None:
            put(state, self.ack_path, ack)
        elif isinstance(parent := at(state, self.ack_path[:-1]), dict) and parent.get(self.ack_path[-1]):
            del parent[self.ack_path[-1]]
        return state

    def keep(self) -> None:
        """Make it all durable. If that fails, play goes on, since the server may still take the progress."""
        self.profiles.put()
        self.store.put("shape", encode(self.shape))
        self.copy.put(self.store, self._name(self.profiles.current))
        try:
            self.store.flush()
        except GrantlaneError as error:
            was_failing, self.storage_failure = self.storage_failure, error
            if not was_failing:
                self.report(error)
        else:
            self.storage_failure = None

    def notify(self, hook: Callable[[_T], object] | None, value: _T) -> None:
        try:
            if hook:
                hook(value)
        except Exception as error:
            self.report(failure("hook_failed", "a hook raised", error))

    def report(self, error: GrantlaneError) -> None:
        try:
            if self.hooks.on_error:
                self.hooks.on_error(error)
                return
        except Exception:
            _log.exception("`on_error` raised")
        _log.error("%s", error, exc_info=error.__cause__)

    def _name(self, profile: Profile) -> str:
        return f"{profile.name}/{json.dumps(self._realm)}"

    def _call(self, hook: str) -> object:
        try:
            return getattr(self.hooks, hook)()
        except Exception as error:
            raise failure("hook_failed", f"`{hook}` raised", error) from error

    def _read(self, hook: str) -> str:
        return text_of(self._call(hook), "hook_failed")

    def _hand_over(self, text: str) -> None:
        before, self._seen = self._peek(), None
        try:
            self.hooks.set(json.loads(text))
        except Exception as cause:
            error = failure("hook_failed", "`set` raised", cause)
            # One that took the state and then failed to draw it must not be given a reward again.
            if (after := self._peek()) is None or after == before != text:
                raise error from cause
            self.report(error)

    def _peek(self) -> str | None:
        """A game may have no state before its first `set`."""
        try:
            return self._read("get")
        except GrantlaneError:
            return None
