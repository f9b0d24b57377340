"""What the game is shown, and what it supplies."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from grantlane_client._errors import GrantlaneError
from grantlane_client._wire import Grant, Item

State = dict[str, Any]
Choice = Literal["mine", "theirs"]


@dataclass(frozen=True)
class Status:
    state: Literal["saved", "saving", "offline", "refused", "conflict", "elsewhere"]
    # The cause, unless the state is `saved` or `saving`.
    code: str | None = None
    detail: str | None = None
    # The save is past 80% of the largest allowed.
    near_limit: bool = False


@dataclass(frozen=True)
class Side:
    summary: dict[str, Any]
    # When it was last played, on the server's clock. None for a realm with no save.
    at: str | None
    state: State | None


@dataclass(frozen=True)
class Conflict:
    code: Literal["version_conflict", "regression"]
    # For a regression, the pointer of the value that fell.
    path: str | None
    # The server's time, to measure each side's `at` against.
    now: str
    mine: Side
    theirs: Side


class Login(TypedDict, total=False):
    """`email` with `password`, or one of the others."""

    email: str
    password: str
    jwt: str
    steam_ticket: str
    recovery_code: str


@dataclass(frozen=True)
class Hooks:
    get: Callable[[], State | None]
    set: Callable[[State], object]
    fresh: Callable[[], State]
    add_item: Callable[[State, Item], object] | None
    apply_extra: Callable[[State, dict[str, Any], Grant], object] | None
    on_reward: Callable[[Grant], object] | None
    on_status: Callable[[Status], object] | None
    on_conflict: Callable[[Conflict], Choice | Awaitable[Choice]] | None
    on_error: Callable[[GrantlaneError], object] | None
