"""The real app on a real socket, inside the test's process, so that the test can set its clock."""

import socket
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import uvloop
from granian.constants import Interfaces
from granian.server.embed import Server

from grantlane.app import create_app
from grantlane.game.load import load_game
from grantlane.resources import example_game_folder
from grantlane.settings import Settings
from tests.support.client import Api
from tests.support.server import free_port, wait_for

OPS_KEY = "ops-key-for-tests"
NO_RATE_LIMITS = "\n[limits]\nrequests_per_second = 0\nlogins_per_minute = 0\n"
TOWER = (example_game_folder() / "game.toml").read_text()
TOWER_ITEMS = (example_game_folder() / "items.csv").read_text()
TOWER_RULES = {"rules.py": (example_game_folder() / "rules.py").read_text()}
TOWER_PUBLIC = example_game_folder() / "public"


class Clock:
    def __init__(self):
        self.now = datetime(2030, 1, 7, 12, 0, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **amounts):
        self.now += timedelta(**amounts)


def game_of(toml, files=None):
    """With the tower's items, and with no rate limits unless `toml` has a [limits] of its own."""
    files = {"game.toml": toml if "[limits]" in toml else toml + NO_RATE_LIMITS, "items.csv": TOWER_ITEMS} | (
        files or {}
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        return load_game(Path(folder))


@contextmanager
def serving(
    database_url,
    toml=TOWER,
    *,
    files=None,
    public=TOWER_PUBLIC,
    clock=None,
    request_log=None,
    run_jobs=False,
    **settings,
):
    """Yield an Api. Several can share one database, as several servers would."""
    clock = clock or Clock()
    settings = {"secret": "secret-for-tests", "ops_key": OPS_KEY, "token_hours": 1_000_000} | settings
    app = create_app(
        replace(game_of(toml, files), public=public),
        Settings(database_url=database_url, **settings),
        clock=clock,
        request_log=request_log,
        run_jobs=run_jobs,
    )
    with listening(app) as url, httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False) as http:
        yield Api(http, settings["ops_key"], clock, database_url)


@contextmanager
def listening(app):
    port = free_port()
    server = Server(app, port=port, interface=Interfaces.ASGI, log_enabled=False)
    loop = uvloop.new_event_loop()
    thread = threading.Thread(target=loop.run_until_complete, args=(server.serve(),), daemon=True)
    thread.start()
    try:
        wait_for(lambda: accepts(port), "the app to listen")
        yield f"http://127.0.0.1:{port}"
    finally:
        loop.call_soon_threadsafe(server.stop)
        thread.join(30)


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
