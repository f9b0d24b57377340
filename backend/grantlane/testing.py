"""For a studio's tests of its `feature.py`: the real server on a real, empty PostgreSQL, with a clock to move."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx
from litestar.testing import TestClient

from grantlane.app import create_app, create_service
from grantlane.base.db.embedded import scratch_database
from grantlane.clock import system_clock
from grantlane.config.model import Game
from grantlane.db.migrate import migrate
from grantlane.extend.loading import own_feature
from grantlane.game.load import load_game
from grantlane.platform.jobs import runner, tasks
from grantlane.platform.jobs.calls import calling
from grantlane.platform.jobs.status import statuses
from grantlane.settings import Settings

__all__ = ["Client", "Problem", "Server", "running"]


class Problem(Exception):
    """The server refused. `code` says why, and `fields` is its whole answer."""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(f"{fields['code']}: {fields['detail']}")
        self.code: str = fields["code"]
        self.fields: dict[str, Any] = fields


class Server:
    """Made by `running`."""

    def __init__(self, game: Game, settings: Settings) -> None:
        self._game, self._settings = game, settings
        # It stands still unless a test moves it.
        self.now: datetime = system_clock()
        self._http = TestClient(create_app(game, settings, clock=lambda: self.now))

    def player(self, save: object = None, currency: Mapping[str, int] | None = None) -> "Client":
        """A new account that has this save, and has been given this currency."""
        client = Client(self._http)
        if save is not None:
            client.save(save)
        if currency:
            body = {"gid": uuid4().hex, "currency": dict(currency)}
            key = {"authorization": f"Bearer {self._settings.ops_key}"}
            _answer(
                self._http.post("/api/ops/grants", json=body, params={"account": client.account}, headers=key)
            )
        return client

    def advance(self, **span: float) -> None:
        """Moves the clock. It takes what `timedelta` takes."""
        self.now += timedelta(**span)

    def run_jobs(self) -> None:
        """Runs the feature's daily jobs, unless they have run today, and then its tasks that are due.

        Raises RuntimeError if a job failed for a player. A task that fails waits for its next try.
        """

        async def run() -> None:
            own = own_feature(self._game.feature_source)
            service = create_service(self._game, self._settings, clock=lambda: self.now)
            try:
                await runner.run_due(own.jobs if own else (), service.call)
                for task in own.tasks if own else ():
                    await tasks.run_due(task, service.call)
                with calling(service.call) as call:
                    failed = [job.name for job in await statuses(call) if job.state in ("failed", "paused")]
                if failed:
                    raise RuntimeError(f"{failed[0]} failed; the log names the line")
            finally:
                await service.pool.close()

        asyncio.run(run())


class Client:
    """One player, made by `Server.player`. A refusal raises `Problem`."""

    def __init__(self, http: httpx.Client) -> None:
        login = _answer(http.post("/api/auth/device", json={"device_id": uuid4().hex}))
        self._http, self._headers = http, {"authorization": f"Bearer {login['token']}"}
        self.account: str = login["account_id"]
        opened = self._post("/api/save/open", {})
        self._epoch, self._ver = opened["epoch"], opened["ver"]

    def call(self, name: str, /, **args: object) -> dict[str, Any]:
        """Calls a `post` function. The result has its `answer`, and the `grant` or None."""
        return self._post(
            f"/api/game/{name}", {"epoch": self._epoch, "request_id": uuid4().hex, "args": args}
        )

    def ask(self, name: str, /, **args: str | float) -> Any:
        """Calls a `get` function, and returns its answer."""
        return self._get(f"/api/game/{name}", args)["answer"]

    def save(self, state: object) -> None:
        body = {"epoch": self._epoch, "base_ver": self._ver, "write_id": uuid4().hex, "data": state}
        self._ver = self._post("/api/save", body)["ver"]

    def battle(self, encounter: str) -> dict[str, Any]:
        """Reports a win, on a chain of its own, so that it need not wait for the one before."""
        key = uuid4().hex
        body = {"epoch": self._epoch, "event_id": key, "chain": key, "encounter": encounter, "won": True}
        return self._post("/api/battle", body)

    def wallet(self) -> dict[str, int]:
        return dict(self._get("/api/wallet", {})["balances"])

    def grants(self) -> list[dict[str, Any]]:
        """The first page of those that the save has not acked, oldest first."""
        return list(self._get("/api/grants/pending", {})["grants"])

    def _get(self, path: str, query: Mapping[str, str | float]) -> dict[str, Any]:
        return _answer(self._http.get(path, params=dict(query), headers=self._headers))

    def _post(self, path: str, body: object) -> dict[str, Any]:
        return _answer(self._http.post(path, json=body, headers=self._headers))


@contextmanager
def running(folder: Path) -> Iterator[Server]:
    """Serves the game in this folder, without rate limits. The first use downloads PostgreSQL."""
    game = load_game(folder)
    game = replace(game, limits=replace(game.limits, requests_per_second=0, logins_per_minute=0))
    with scratch_database() as url:
        migrate(url, game)
        server = Server(game, Settings(url, secret=uuid4().hex, ops_key=uuid4().hex, token_hours=1_000_000))
        with server._http:
            yield server


def _answer(response: httpx.Response) -> dict[str, Any]:
    answer: dict[str, Any] = response.json()
    if response.is_error:
        raise Problem(answer)
    return answer
