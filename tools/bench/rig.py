"""One PostgreSQL and the servers on it, with what they have cost so far."""

import asyncio
import os
import platform
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import asyncpg
import psutil

from grantlane.base.db.embedded import own_database
from grantlane.base.db.embedded.install import install, shared_prefix
from grantlane.db.migrate import migrate
from grantlane.resources import example_game_folder
from tools.bench import baseline

_TOWER = (example_game_folder() / "game.toml").read_text()
_UNLIMITED = "\n[limits]\nrequests_per_second = 0\nlogins_per_minute = 0\n"


@dataclass
class Server:
    port: int
    process: psutil.Process

    def worker(self) -> psutil.Process:
        return max(self.process.children(), key=lambda child: child.memory_info().rss)

    def memory_mb(self) -> tuple[float, float]:
        """Of the worker, and what its heavy worker has beyond the pages that they share."""
        heavy = sum(each.memory_full_info().uss for each in self.worker().children(recursive=True))
        return self.worker().memory_info().rss / 1e6, heavy / 1e6

    def memory_afterwards(self) -> str:
        own, heavy = self.memory_mb()
        return f"The worker's memory afterwards: {own:.0f} MB, and its heavy worker's: {heavy:.0f} MB"


@dataclass
class Rig:
    url: str
    ops_key: str
    postgres: psutil.Process
    folder: Path
    env: dict[str, str]
    stack: ExitStack

    # Each of these four starts when it is first used.
    @cached_property
    def baseline(self) -> Server:
        command = ["tools.bench.baseline", _game(self.folder / "baseline", "")]
        return self.stack.enter_context(_server(command, self.folder, self.env))

    @cached_property
    def tower(self) -> Server:
        return self.stack.enter_context(self.serving(_TOWER))

    @cached_property
    def second_tower(self) -> Server:
        return self.stack.enter_context(self.serving(_TOWER))

    @cached_property
    def plain(self) -> Server:
        return self.stack.enter_context(self.serving(""))

    def serving(self, toml: str, **variables: str) -> AbstractContextManager[Server]:
        """One more server, of this game."""
        game = _game(self.folder / secrets.token_hex(4), toml)
        return self.running(["grantlane.cli", "serve", "--game", game, "--port"], **variables)

    def running(self, command: list[str], **variables: str) -> AbstractContextManager[Server]:
        """A module and its arguments, to which the port is added."""
        return _server(command, self.folder, self.env | variables)

    async def machine(self) -> str:
        postgres, fsync = await self.sql("SHOW server_version"), await self.sql("SHOW fsync")
        return f"{os.cpu_count()} cores, Python {platform.python_version()}, PostgreSQL {postgres}, fsync {fsync}."

    async def sql(self, statement: str) -> Any:
        connection = await asyncpg.connect(self.url)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()

    async def wal_bytes(self) -> int:
        return int(await self.sql("SELECT pg_current_wal_insert_lsn() - '0/0'"))


def cpu_seconds(root: psutil.Process) -> float:
    """Of a process and all under it, with those that have ended."""
    total = 0.0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


@contextmanager
def rig(connections: int = 60) -> Iterator[Rig]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="grantlane-bench-")))
        programs, others = install(shared_prefix()), set(psutil.Process().children())
        url = stack.enter_context(own_database(folder, connections=connections, programs=programs))
        [postgres] = set(psutil.Process().children()) - others
        migrate(url)
        ops_key = secrets.token_hex(24)
        env = {name: value for name, value in os.environ.items() if not name.startswith("GRANTLANE_")} | {
            "GRANTLANE_DATABASE_URL": url,
            "GRANTLANE_SECRET": secrets.token_hex(24),
            "GRANTLANE_OPS_KEY": ops_key,
            "GRANTLANE_BACKUP_URL": "off",
        }
        made = Rig(url, ops_key, postgres, folder, env, stack)
        asyncio.run(made.sql(baseline.TABLE))
        yield made


def _game(folder: Path, toml: str) -> str:
    folder.mkdir()
    (folder / "game.toml").write_text(toml + _UNLIMITED)
    (folder / "items.csv").write_bytes((example_game_folder() / "items.csv").read_bytes())
    return str(folder)


@contextmanager
def _server(command: list[str], folder: Path, env: dict[str, str]) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log_file = folder / f"{port}.log"
    with log_file.open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", *command, str(port)], env=env, stdout=log, stderr=log
        )
    try:
        while "Serving on" not in log_file.read_text():
            if process.poll() is not None:
                raise RuntimeError(f"a server did not start:\n{log_file.read_text()}")
            time.sleep(0.05)
        yield Server(port, psutil.Process(process.pid))
    finally:
        process.terminate()
        process.wait()
