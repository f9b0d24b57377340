"""A game's functions that no request calls: daily jobs, tasks and listeners."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any
from uuid import UUID, uuid4

import orjson

from grantlane.base.errors import Refusal
from grantlane.core import events, facade
from grantlane.core.facade import Locked, keys
from grantlane.core.facade.queries import LIST_REALMS
from grantlane.extend.player import SOURCE, Player, acting, is_verdict
from grantlane.platform.call import Call
from grantlane.platform.jobs import tasks
from grantlane.platform.jobs.model import Job

_DAILY = "game_daily"


class _Finished(BaseException):
    """Another try has finished the task. It is no Exception, so that the game's code does not catch it."""


class Attempt:
    """One try at a task. It holds no lock, so it may wait for another service."""

    def __init__(self, call: Call, name: str, attempt: tasks.Attempt) -> None:
        self._call, self._name, self._attempt = call, name, attempt
        # The same at each try, so it can be the other service's idempotency key.
        self.id: UUID = attempt.id
        # From 1.
        self.number: int = attempt.number
        self.account: UUID = call.account
        self.realm: str = call.realm
        self.payload: Any = orjson.loads(attempt.payload)

    @asynccontextmanager
    async def finishing(self) -> AsyncIterator[Player]:
        """The task's last step. This block commits once, however often the task is tried."""
        async with facade.locked(self._call) as tx:
            if is_open := await tasks.settle(tx, self._attempt):
                async with acting(tx, f"{SOURCE}-task:{self.id}", self._name) as player:
                    yield player
        if not is_open:
            raise _Finished


class Task:
    """What `Feature.task` gives, for `Player.enqueue`."""

    def __init__(self, function: Callable[[Attempt], Awaitable[None]]) -> None:
        async def run(call: Call, attempt: tasks.Attempt) -> None:
            with suppress(_Finished):
                await function(Attempt(call, function.__name__, attempt))

        self._declared = tasks.Task(f"{SOURCE}_{function.__name__}", run)


def daily(function: Callable[[Player], Awaitable[None]]) -> Job:
    name = function.__name__

    async def in_realm(call: Call, key: str) -> None:
        async with facade.locked(call) as tx:
            if await keys.first_answer(tx, _DAILY, key, b"", bool):
                return
            async with acting(tx, f"{SOURCE}-daily:{key}", name) as player:
                await function(player)
            # So that an idle account costs no write.
            if player._has_written:
                await keys.remember(tx, _DAILY, key, b"", True)

    async def visit(call: Call, day: str) -> None:
        failures = []
        for realm, *_ in await call.db.fetch(LIST_REALMS, call.account):
            try:
                await in_realm(replace(call, realm=realm), f"{name}:{day}")
            except Refusal as refusal:
                if refusal.code == "rule_failed":
                    failures.append(refusal)  # the other realms still get their day
                elif not is_verdict(refusal):
                    raise
        if failures:
            raise failures[0]

    return Job(f"{SOURCE}_{name}", visit, irreversible=True)


def listening(kind: type, function: Callable[[Player, Any], Awaitable[None]]) -> events.Listener:
    async def listen(tx: Locked, event: events.Event) -> None:
        if isinstance(event, kind):
            async with acting(tx, f"{SOURCE}-event:{uuid4()}", function.__name__, may_refuse=False) as player:
                await function(player, event)

    return listen
