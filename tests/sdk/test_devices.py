"""A second device, support's rollback and reset, and a restore from a backup."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.backup.site import Site
from tests.conftest import migrated
from tests.sdk.driver import GAME, NEW_GAME, SAVES
from tests.sdk.steps import in_step, progress, support, win
from tests.support.app import serving
from tests.support.client import ok

OPEN = "POST /api/save/open"


def test_an_idle_device_learns_of_another_and_waits_to_be_asked(game, owner, device):
    other = device().join(owner)
    assert other.state["hero"] == "Ash"
    other.play(maxFloor=2)
    other.settle()
    game.network.forget()
    status = game.call("drain")
    assert (status["state"], status["code"]) == ("elsewhere", "stale_epoch")
    assert game.call("save")["state"] == "elsewhere" and game.network.seen(OPEN, *SAVES) == []
    game.call("take_over")
    in_step(game, owner)
    assert (game.state["maxFloor"], game.look()["conflicts"]) == (2, [])
    assert other.call("drain")["state"] == "elsewhere"


@pytest.mark.parametrize(("choice", "hero"), [("mine", "Here"), ("theirs", "There")])
def test_two_devices_that_both_played(game, owner, device, choice, hero):
    other = device().join(owner)
    owner.gift(extra={"xp": 5})
    other.play(hero="There")
    club = win(other)
    other.settle()
    game.play(hero="Here")
    assert game.call("save")["state"] == "elsewhere" and game.state["hero"] == "Here"
    game.begin("take_over")
    conflict = game.conflict()
    assert conflict["code"] == "version_conflict" and conflict["mine"]["at"] and conflict["theirs"]["at"]
    assert conflict["mine"]["summary"] == {"/hero": "Here", "/maxFloor": 1}
    assert conflict["theirs"]["summary"] == {"/hero": "There", "/maxFloor": 1}
    assert conflict["theirs"]["state"] == owner.data()
    in_step(game.choose(choice), owner)
    assert (game.state["hero"], game.state["xp"], game.uids) == (hero, 5, [club])
    assert {"Here", "There"} - {hero} <= {version["summary"]["/hero"] for version in owner.history()}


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


def test_a_save_that_another_device_built_on_is_no_conflict_though_its_answer_was_lost(game, owner, device):
    game.network.fail(SAVES, "lost", then_offline=True)
    game.play(xp=1)
    game.call("save")
    game.crash()
    other = device().join(owner)
    other.play(maxFloor=2)
    other.settle()
    game.network.offline = False
    in_step(game.start(), owner)
    assert (game.state["xp"], game.state["maxFloor"], game.look()["conflicts"]) == (1, 2, [])


def test_a_rollback_by_support_brings_the_later_rewards_again(game, owner):
    good = game.state
    version = support(owner, "pin")
    owner.gift("oak-club", extra={"xp": 5})
    game.play(hero="Mistake")
    uids = game.settle().uids
    support(owner, "rollback", id=version["id"])
    assert game.call("drain")["state"] == "elsewhere"
    game.call("take_over")
    in_step(game, owner)
    assert (game.state["hero"], game.state["xp"], game.uids) == (good["hero"], 5, uids)


def test_a_reset_by_support_drops_even_unsent_progress(game, owner):
    win(game)
    game.settle().network.offline = True
    game.play(maxFloor=9)
    game.call("save")
    support(owner, "reset")
    game.network.offline = False
    game.restart().settle()
    assert progress(game.state) == NEW_GAME and game.look()["conflicts"] == []
    assert [win(game)] == game.uids
    in_step(game, owner)


def aside(work, *arguments):
    """For what runs an event loop, as Playwright does in this thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments).result()


@pytest.fixture
def site(admin_url, tmp_path):
    stack = ExitStack()
    try:
        api = stack.enter_context(serving(aside(stack.enter_context, migrated(admin_url)), GAME))
        yield Site(api, str(tmp_path / "backups"))
    finally:
        aside(stack.close)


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
