"""What only the Python client has: its package, and no dialog or badge."""

import subprocess
import sys
import time
import zipfile

import pytest

from grantlane_client import GrantlaneError
from grantlane_client._rules.copy import Copy
from grantlane_client._rules.verdict import seen_by
from tests.docs.pages import ROOT, blocks
from tests.python_client.steps import owner_of, playing, run
from tests.sdk.driver import NEW_GAME
from tests.support.client import key, ok


def test_the_docs_example_runs_from_the_clients_own_wheel(tower, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=ROOT / "clients/python", check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as files:
        assert "grantlane_client/py.typed" in files.namelist()
    [example], [printed] = (
        blocks("docs/reference/python-client.md", "Example", kind) for kind in ("python", "text")
    )
    # A None in sys.modules makes an import of the server's package fail.
    script = f"import sys; sys.path.insert(0, {str(wheel)!r}); sys.modules['grantlane'] = None\n"
    script += example.replace("http://localhost:8000", tower.url)
    for expected in (printed, printed.replace("10", "20")):
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
        assert (done.stdout, done.stderr) == (expected, "")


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
async def test_reclaiming_keeps_the_login_that_the_game_uses(api):
    player, login = api.player(), {"email": f"{key()}@example.test", "password": "correct horse"}
    code = ok(player.ops("recovery-code", {}))
    ok(player.request("POST", "/api/me/link/email", login))
    async with playing(api, login=login.copy) as game:
        await game.lane.account.reclaim(code)
        me = await game.lane.account.me()
    assert (me["account_id"], me["logins"]) == (player.account, ["email", "recovery"])


@run
async def test_time_asleep_is_claimed_before_the_next_save(api, monkeypatch):
    async with playing(api) as game:
        api.clock.advance(hours=2)
        monkeypatch.setattr(time, "time", lambda now=time.time: now() + 7200)
        game.state["hero"] = "Awake"
        await game.lane.save()
        assert game.state["xp"] == 2


@run
async def test_an_order_of_keys_that_another_device_saved_is_not_undone(api, tmp_path):
    async with playing(api, tmp_path / "game.db") as game:
        owner = await owner_of(game, api)
    ok(owner.save(dict(reversed(owner.open()["data"].items()))))
    async with playing(api, tmp_path / "game.db") as game:
        assert list(game.state) == list(owner.data()) == list(reversed(NEW_GAME))


def test_a_state_that_outlives_a_rewind_keeps_the_time_of_its_own_save():
    copy = Copy(ver=9, saved_at="2030-01-07T12:00:00.5Z")
    for stored, seen in [(None, "00.5"), ("2030-01-07T12:00:00Z", "00.5"), ("2030-01-07T12:00:01Z", "01")]:
        copy.follow({"ver": 3, "generation": 1, "saved_at": stored}, "epoch")
        assert seen_by(copy)["saved_at"] == f"2030-01-07T12:00:{seen}Z"
