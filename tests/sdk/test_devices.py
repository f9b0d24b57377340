"""A second device in mid-request, a restore from a backup, and a damaged save."""

from contextlib import ExitStack

import pytest

from tests.conftest import migrated
from tests.ops.backup.site import Site
from tests.sdk.driver import GAME, NEW_GAME
from tests.sdk.steps import aside, in_step, win
from tests.support.app import serving
from tests.support.client import ok


def test_a_device_that_is_overtaken_as_it_drains_passes_over_no_grant(game, owner):
    def overtake(route):
        if route == "GET /api/grants/pending" and owner.epoch == "none":
            stored = owner.open()["data"]
            ok(owner.save(stored | {"xp": 5, "grantAck": {"through": first["seq"]}}))
        return "delivered"

    first, _ = owner.gift(extra={"xp": 5}), owner.gift(extra={"xp": 70})
    game.network.fate_of = overtake
    game.call("drain")
    game.play(hero="Here")
    assert game.call("save")["state"] == "elsewhere"
    game.begin("take_over")
    in_step(game.choose("mine"), owner)
    assert game.state["xp"] == 75


@pytest.fixture
def site(admin_url, tmp_path):
    stack = ExitStack()
    try:
        api = stack.enter_context(serving(aside(stack.enter_context, migrated(admin_url)), GAME))
        yield Site(api, str(tmp_path / "backups"))
    finally:
        aside(stack.close)


@pytest.mark.long
def test_a_restore_from_a_backup_loses_nothing_that_a_device_holds(site, device):
    api = site.api
    ahead, level = [device(api).start(NEW_GAME | {"hero": "Ash"}).settle() for _ in range(2)]
    aside(site.back_up)
    ahead.play(maxFloor=2)
    club = win(ahead)
    ahead.settle().crash()
    level.network.offline = True
    level.play(maxFloor=7)
    level.call("save")
    level.crash()
    level.network.offline = False
    newer = device(api).start(NEW_GAME | {"hero": "Newer"})
    newer.owner().gift(extra={"xp": 5})
    newer.settle().crash()
    aside(site.lose_database)
    assert aside(site.restore) == 0

    conflict = ahead.start().conflict()
    assert [conflict[side]["summary"]["/maxFloor"] for side in ("mine", "theirs")] == [2, 0]
    in_step(ahead.choose("mine"), ahead.owner())
    assert (ahead.state["maxFloor"], ahead.uids) == (2, [club])

    in_step(level.start().settle(), level.owner())
    assert (level.state["maxFloor"], level.look()["conflicts"]) == (7, [])

    assert newer.start().shows("refused")["code"] == "signed_out"
    newer.call("take_over")
    owner = newer.settle().owner()
    owner.gift(extra={"xp": 70})
    in_step(newer, owner)
    assert (newer.state["hero"], newer.state["xp"]) == ("Newer", 75)


@pytest.mark.parametrize("restarts", [True, False])
def test_a_version_that_the_server_finds_damaged_is_not_lost_while_a_device_holds_it(
    database_url, device, restarts
):
    with ExitStack() as stack:
        api = aside(lambda: stack.enter_context(serving(database_url, GAME, cache_mb=0)))
        game = device(api).start(NEW_GAME | {"hero": "Ash", "story": "once upon a time " * 50}).settle()
        game.play(maxFloor=2)
        owner = game.settle().owner()
        harm = "UPDATE save_journal SET delta = 'unreadable' WHERE account_id = $1 AND delta IS NOT NULL"
        aside(lambda: api.sql(harm, owner.account))
        assert owner.data()["maxFloor"] == 0
        if restarts:
            game.crash()
            game.start()
        else:
            assert game.call("drain")["state"] == "elsewhere"
            game.begin("take_over")
        assert [game.conflict()[side]["summary"]["/maxFloor"] for side in ("mine", "theirs")] == [2, 0]
        in_step(game.choose("mine"), owner)
        assert owner.data()["maxFloor"] == 2
        aside(stack.close)
