"""What a game's `feature.py` declares."""

import inspect
import re
from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypeVar

from sqlalchemy import Table
from sqlalchemy.schema import SchemaItem

from grantlane.base.db.tables.columns import Schema
from grantlane.core import feature as core
from grantlane.core.events import Erasing, Listener, Won
from grantlane.extend import routes, tables, work
from grantlane.extend.player import SOURCE, Player
from grantlane.extend.work import Attempt, Task
from grantlane.platform.jobs.model import Job
from grantlane.platform.web.door import Door

F = TypeVar("F", bound=Callable[..., Awaitable[Any]])
E = TypeVar("E", Won, Erasing)
Daily = Callable[[Player], Awaitable[None]]
Listening = Callable[[Player, E], Awaitable[None]]

_NAME = re.compile("[a-z][a-z0-9_]{0,39}")


class Feature:
    """Assign one to `FEATURE`. Each function that it decorates is `async`, and is known by its own name."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._schema = Schema()
        self._routes: list[Door] = []
        self._jobs: list[Job] = []
        self._tasks: list[Task] = []
        self._listeners: list[Listener] = []

    def table(
        self, name: str, *items: SchemaItem, per: Literal["realm", "account", "game"] = "realm"
    ) -> Table:
        """Its key begins with `account_id` and `realm`, with `account_id` alone, or with neither."""
        ways = {
            "realm": self._schema.per_realm,
            "account": self._schema.per_account,
            "game": self._schema.shared,
        }
        if per not in ways:
            raise ValueError('`per` is "realm", "account" or "game"')
        tables.check(table := ways[per](name, *items))
        return table

    def post(self, function: F) -> F:
        """`POST /api/game/NAME`. It gets a `Player`, and commits once for each request, however often that is sent."""
        self._routes.append(routes.writing(self._named(function)))
        return function

    def get(self, function: F) -> F:
        """`GET /api/game/NAME`. It gets a `Viewer`."""
        self._routes.append(routes.reading(self._named(function)))
        return function

    def daily(self, function: Daily) -> Daily:
        """Once a UTC day for each realm of each account."""
        self._jobs.append(work.daily(self._named(function, 1)))
        return function

    def task(self, function: Callable[[Attempt], Awaitable[None]]) -> Task:
        """One-off work for `Player.enqueue`. It is tried until it returns."""
        self._tasks.append(Task(self._named(function, 1)))
        return self._tasks[-1]

    def on(self, event: type[E]) -> Callable[[Listening[E]], Listening[E]]:
        """The function gets a `Player` and the event, inside the transaction that causes it."""
        if event not in (Won, Erasing):
            raise TypeError("write @FEATURE.on(Won) or @FEATURE.on(Erasing)")

        def declare(function: Listening[E]) -> Listening[E]:
            self._listeners.append(work.listening(event, self._named(function, 2)))
            return function

        return declare

    def _named(self, function: F, arguments: int | None = None) -> F:
        name = getattr(function, "__name__", "")
        is_async: bool = inspect.iscoroutinefunction(function)
        if not is_async:
            raise TypeError(f"write `async def {name}`")
        if not _NAME.fullmatch(name):
            raise ValueError(f"{name} must be named with a-z, 0-9 and _, and 40 characters at most")
        if name in self._names:
            raise ValueError(f"two functions are named {name}")
        if arguments not in (None, len(inspect.signature(function).parameters)):
            raise TypeError(f"{name} must take {arguments} argument{'s' * (arguments != 1)}")
        self._names.add(name)
        return function

    def _declared(self) -> core.Feature:
        return core.Feature(
            name="The game's own",
            routes=self._routes,
            tables=self._schema,
            jobs=self._jobs,
            tasks=[task._declared for task in self._tasks],
            listeners=self._listeners,
            flags={SOURCE: "The game's `feature.py` called `flag`."},
        )
