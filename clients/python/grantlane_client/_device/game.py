"""Every call into the game's code, any of which may raise, and the way between its state and a save."""

import inspect
import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from grantlane_client._errors import GrantlaneError, failure
from grantlane_client._json import encode
from grantlane_client._json.differences import ABSENT, count, differences, is_time
from grantlane_client._json.pointer import at, spell
from grantlane_client._json.unsavable import is_plain, unsavable_in
from grantlane_client._rules.wrapper import unwrapped, wrapped
from grantlane_client._types import Hooks, State, Why

_log = logging.getLogger("grantlane_client")
_T = TypeVar("_T")

# A new game's time is the present, or its start: today's midnight, say.
_NEW_GAME_SECONDS = 86_400
# How many new games are compared to find what each rolls for itself.
_DWARFED, _FEW_VALUES, _FEW_BRANCHES, _FEW_CHARACTERS = 10, 10, 30, 1000
_NEW_GAMES = 8


class Game:
    def __init__(self, hooks: Hooks, realm: str, schema: int, *, poll: bool) -> None:
        self.hooks, self.realm, self.schema, self.poll = hooks, realm, schema, poll
        # What `get` last gave, and the last text that was made of that.
        self.last_state: Any = None
        self.last_text: str | None = None
        self._set = _told_why(hooks.set)

    def text(self) -> str:
        """The state as the text of a save, which no later play can change."""
        self.last_state = self._call("get", self.hooks.get)
        self.last_text = self.text_of(self.last_state, "what `get` gives")
        return self.last_text

    def own_text(self) -> str | None:
        """None for a game that has no state yet."""
        self.last_state = self._call("get", self.hooks.get)
        return None if self.last_state is None else self.text_of(self.last_state, "what `get` gives")

    def read(self) -> str | None:
        """None for a game that has no state yet, or none that can be saved."""
        with suppress(GrantlaneError):
            return self.text()
        return None

    def fresh(self) -> str:
        return self.text_of(self._call("fresh", self.hooks.fresh), "what `fresh` gives")

    def is_fresh(self, save: State, read_at: float) -> bool:
        """Whether a new game could have this save. Each has its own times and dice."""
        one, *others = (json.loads(self.fresh()) for _ in range(_NEW_GAMES))
        for path, fresh, saved in differences(one, save):
            stamp, near = (fresh, time.time()) if fresh and fresh is not ABSENT else (saved, read_at)
            is_rolled = any(at(other, path) != at(one, path) for other in others)
            if not (is_rolled or is_time(stamp, near, _NEW_GAME_SECONDS)):
                return False
        return True

    def is_dwarfed(self, save: State, other: State | None) -> bool:
        """Whether `save` has added far less to a new game than `other` has. A real game ticks from its start."""
        if other is None:
            return False
        fresh = json.loads(text := self.fresh())
        values = count(fresh, save)
        if _DWARFED * max(values, _FEW_VALUES) < count(fresh, other):
            return True
        # A game that starts out empty grows by whole branches, each of which counts as one value.
        ours, theirs = (len(encode(each)) - len(text) for each in (save, other))
        return values <= _FEW_BRANCHES and _DWARFED * max(ours, _FEW_CHARACTERS) < theirs

    def text_of(self, state: object, name: str, code: str = "hook_failed") -> str:
        if self.hooks.encode and state is not None:
            state = self._call("encode", self.hooks.encode, state)
        if (save := wrapped(state)) is None:
            if inspect.iscoroutine(state):
                state.close()
            raise GrantlaneError(code, f"{name} must be a dict, a list or a str, not {type(state).__name__}")
        return self._checked(save, state)

    def state_of(self, text: str) -> Any:
        saved = unwrapped(json.loads(text))
        return self._call("decode", self.hooks.decode, saved) if self.hooks.decode else saved

    def put(self, text: str, why: Why) -> object:
        """Gives what `set` does, and raises what it does."""
        return self._set(self.state_of(text), why)

    def edited(self, draft: State, hook: Callable[[Any], object]) -> State:
        """The draft once `hook` has changed it. The hook is given it as the game's own kind of state."""
        state = self.state_of(encode(draft))
        result = hook(state)
        if inspect.iscoroutine(result):
            result.close()
            raise TypeError("a hook that changes a draft cannot be async")
        if isinstance(state, str) and not isinstance(state := result, str):
            raise TypeError("the state is a str, so the hook must return the new one")
        edited: State = json.loads(self.text_of(state, "the draft"))
        return edited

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

    def _checked(self, save: State, state: object) -> str:
        with suppress(TypeError, ValueError, RuntimeError):
            if (text := encode(save)) == self.last_text or is_plain(state):
                return text
        if found := unsavable_in(state):
            path = spell(found.path)
            detail = f"{path or 'the state'} is {found.what}, which JSON cannot hold; see the option `encode`"
            raise GrantlaneError("unsavable", detail, problem={"path": path})
        return str(self._call("get", encode, save))

    def _call(self, name: str, hook: Callable[..., Any], *arguments: object) -> Any:
        try:
            return hook(*arguments)
        except Exception as error:
            raise failure("hook_failed", f"`{name}` raised", error) from error


def _told_why(hook: Callable[..., object]) -> Callable[[Any, Why], object]:
    """`set` is told why only if it asks. Any other parameter with a default is the game's own business."""
    with suppress(TypeError, ValueError):
        _, *others = inspect.signature(hook).parameters.values()
        for index, each in enumerate(others):
            is_positional = each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
            if index == 0 and is_positional and (each.name == "why" or each.default is each.empty):
                return hook
            if each.name == "why" and each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                return lambda state, why: hook(state, why=why)
    return lambda state, why: hook(state)
