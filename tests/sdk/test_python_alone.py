"""What only the Python client has: its file, its package, and no dialog or badge."""

import asyncio
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import asynccontextmanager
from copy import deepcopy
from functools import wraps
from types import SimpleNamespace

import pytest

from grantlane_client import GrantlaneError, connect
from tests.docs.pages import ROOT, blocks
from tests.sdk.driver import NEW_GAME
from tests.support.client import ok

HOLDER = """
import asyncio, sys
from grantlane_client import connect

async def main():
    state = {}
    lane = await connect(sys.argv[1], store=sys.argv[2], get=lambda: state, set=state.update, fresh=dict)
    state["hero"] = "Held"
    lane.battle("rat")
    print("holding", flush=True)
    sys.stdin.read()

asyncio.run(main())
"""


@asynccontextmanager
async def playing(api, store=None, **options):
    game = SimpleNamespace(state=None, errors=[], draw=lambda: None)

    def take(state):
        game.state = state
        game.draw()

    def apply_extra(state, extra, grant):
        state["xp"] += sum(extra.values())

    hooks = {
        "get": lambda: game.state,
        "set": take,
        "fresh": lambda: deepcopy(NEW_GAME),
        "apply_extra": apply_extra,
    }
    async with await connect(
        api.url, store=store, on_error=game.errors.append, **hooks, **options
    ) as game.lane:
        yield game


async def owner_of(game, api):
    player = api.player(opened=False)
    login = ok(
        api.http.post("/api/auth/recovery", json={"recovery_code": await game.lane.account.recovery_code()})
    )
    player.token, player.account = login["token"], login["account_id"]
    return player


def run(test):
    """pytest finds the fixtures through `wraps`."""
    return wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


def test_the_docs_example_runs_from_the_clients_own_wheel(tower, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=ROOT / "clients/python", check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as files:
        assert "grantlane_client/py.typed" in files.namelist()
    [example], [printed] = (blocks("docs/python-client.md", "Example", kind) for kind in ("python", "text"))
    # A None in sys.modules makes an import of the server's package fail.
    script = f"import sys; sys.path.insert(0, {str(wheel)!r}); sys.modules['grantlane'] = None\n"
    script += example.replace("http://localhost:8000", tower.url)
    for expected in (printed, printed.replace("10", "20")):
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
        assert (done.stdout, done.stderr) == (expected, "")


def test_a_second_process_is_told_and_takes_up_the_work_of_one_that_was_killed(api, tmp_path):
    async def play():
        async with playing(api, store) as game:
            return game.state["hero"], len(game.state["bag"])

    store = tmp_path / "game.db"
    command = [sys.executable, "-c", HOLDER, api.url, str(store)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline() == b"holding\n"
            with pytest.raises(GrantlaneError, match="store_locked"):
                asyncio.run(play())
        finally:
            holder.kill()
    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}
    assert asyncio.run(play()) == ("Held", 1)


@run
async def test_a_file_that_is_no_store_is_refused_and_left_alone(api, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("my notes " * 100)
    for store in (notes, tmp_path / "no folder" / "game.db"):
        with pytest.raises(GrantlaneError, match="storage_failed"):
            async with playing(api, store):
                pass
    assert notes.read_text() == "my notes " * 100


@run
async def test_a_full_store_is_reported_and_the_server_still_gets_the_save(api, tmp_path, monkeypatch):
    def small(*arguments, **options):
        db = open_database(*arguments, **options)
        db.execute("PRAGMA max_page_count = 20")
        return db

    open_database = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", small)
    async with playing(api, tmp_path / "game.db") as game:
        game.state["pad"] = "x" * 150_000
        status = await game.lane.save()
        assert (status.state, status.code) == ("refused", "storage_failed")
        assert [error.code for error in game.errors] == ["storage_failed"]
        assert (await owner_of(game, api)).data() == game.state
        del game.state["pad"]
        assert (await game.lane.save()).state == "saved"


@run
async def test_a_state_that_is_not_json_is_reported(api):
    async with playing(api) as game:
        for bad in (float("nan"), {1, 2}):
            game.state["odd"] = bad
            status = await game.lane.save()
            assert (status.state, status.code, game.errors[-1].code) == (
                "refused",
                "hook_failed",
                "hook_failed",
            )
        game.state["odd"] = "\ud83d\0"
        assert (await game.lane.save()).state == "saved"
        assert (await owner_of(game, api)).data() == game.state


@run
async def test_a_set_that_fails_to_draw_doubles_no_reward(api):
    async with playing(api) as game:
        game.draw = lambda: 1 / 0
        (await owner_of(game, api)).gift(extra={"xp": 5})
        for _ in range(2):
            await game.lane.drain()
        assert (game.state["xp"], [error.code for error in game.errors]) == (5, ["hook_failed"])


@run
async def test_a_conflict_that_nobody_answers_is_reported_and_waits(api, tmp_path):
    async with playing(api, tmp_path / "game.db") as game:
        game.state["maxFloor"] = 2
        await game.lane.save()
        game.state["maxFloor"] = 1
        assert (await game.lane.save()).state == "conflict"
        assert [error.code for error in game.errors] == ["regression"]
    async with playing(api, tmp_path / "game.db", on_conflict=lambda conflict: "mine") as game:
        assert (game.lane.status.state, (await owner_of(game, api)).data()["maxFloor"]) == ("saved", 1)
    with pytest.raises(GrantlaneError, match="closed"):
        game.lane.battle("rat")


@run
async def test_the_login_option_keeps_each_accounts_progress_apart(api, tmp_path):
    logins = {}
    for hero in ("Ash", "Birch"):
        player = api.player()
        ok(player.save(NEW_GAME | {"hero": hero}))
        logins[hero] = ok(player.ops("recovery-code", {}))
    for hero, xp in (("Ash", 0), ("Birch", 0), ("Ash", 1)):
        async with playing(api, tmp_path / "game.db", login=logins[hero].copy) as game:
            assert (game.state["hero"], game.state["xp"]) == (hero, xp)
            # Too large to be saved, so it is unsent when the next player comes.
            game.state |= {"xp": 1, "pad": "x" * 210_000}


@run
async def test_time_asleep_is_claimed_before_the_next_save(api, monkeypatch):
    async with playing(api) as game:
        api.clock.advance(hours=2)
        monkeypatch.setattr(time, "time", lambda now=time.time: now() + 7200)
        game.state["hero"] = "Awake"
        await game.lane.save()
        assert game.state["xp"] == 2
