"""A store that a released client left with work unsent, in each state that it could be in."""

import subprocess
import sys

import pytest

from tests.python_client.steps import owner_of, playing, run
from tests.upgrade.releases import RELEASES

PLAYER = """
import asyncio, sys
sys.path.insert(0, sys.argv[1])
import grantlane_client, httpx
assert grantlane_client.__file__.startswith(sys.argv[1])

async def play(store, online, **progress):
    state = {}
    fresh = lambda: {"hero": "nobody", "maxFloor": 0, "xp": 0, "bag": [], "party": []}
    transport = None if online else httpx.MockTransport(lambda request: httpx.Response(502))
    hooks = {"get": lambda: state, "set": state.update, "fresh": fresh, "transport": transport}
    async with await grantlane_client.connect(sys.argv[2], store=store, **hooks) as lane:
        state.update(progress)
        if progress:
            lane.battle("rat")
        await lane.save()
        if online:
            print((await lane.account.me())["account_id"])

async def main():
    await play("saved.db", True, hero="Saved")
    await play("unsent.db", True)
    await play("unsent.db", False, hero="Unsent")
    await play("unopened.db", False, hero="Unopened")

asyncio.run(main())
"""


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.commit[:7])
def test_progress_wins_and_logins_go_on(api, tmp_path, release):
    release.unpack(tree := tmp_path / "tree")
    command = [sys.executable, "-c", PLAYER, str(tree / "clients/python"), api.url]
    accounts = subprocess.run(
        command, cwd=tmp_path, check=True, capture_output=True, text=True
    ).stdout.split()

    @run
    async def goes_on(hero):
        async with playing(api, tmp_path / f"{hero.lower()}.db") as game:
            owner = await owner_of(game, api)
            assert (game.lane.status.state, game.errors, owner.data()) == ("saved", [], game.state)
            assert (game.state["hero"], len(game.state["bag"]), owner.wallet()) == (hero, 1, {"gold": 10})
            assert "server_rewound" not in owner.flags()
            return owner.account

    assert [goes_on(hero=hero) for hero in ("Saved", "Unsent", "Unopened")][:2] == accounts
