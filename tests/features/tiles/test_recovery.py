"""Wallets and the board are archived at different moments. After a restore they agree."""

from random import Random

import pytest

from grantlane.ops.upkeep import feature as upkeep
from tests.conftest import migrated
from tests.features.tiles.test_tiles import GAME, ask, rich, take
from tests.ops.backup.site import Site
from tests.support.app import serving
from tests.support.client import ok

SHARED = None


@pytest.fixture(scope="module")
def api(admin_url):
    with migrated(admin_url) as url, serving(url, GAME) as api:
        yield api


@pytest.fixture
def site(api, tmp_path):
    site = Site(api, str(tmp_path), GAME)
    site.lose_database()
    return site


def deal(player, *tiles):
    player.api.clock.advance(seconds=1)
    ok(take(player.api.player(player.device), *tiles))


def holders(api):
    return dict(api.sql("SELECT tile, holder::text FROM tiles WHERE holder IS NOT NULL"))


def lose_and_restore(site):
    site.lose_database()
    assert site.restore() == 0


def test_a_tile_whose_payment_is_lost_goes_back_to_who_paid_before(site, api):
    first, second = rich(api), rich(api)
    deal(first, 1)
    deal(second, 2)
    site.archive(second)
    deal(second, 1, 3)
    deal(rich(api), 4)
    ok(api.ops("tiles/freeze", {"tile": 3}))
    site.archive(first, SHARED)
    lose_and_restore(site)
    assert holders(api) == {1: first.account, 2: second.account}
    assert [each.wallet()["gold"] for each in (first, second)] == [990, 990]
    assert first.get("/api/tiles/mine")["lost"] == []
    board = first.get("/api/tiles", order="tile", limit=3)["tiles"]
    assert [(round(each["heat"]), each["frozen"]) for each in board] == [(10, False), (10, False), (0, True)]


def test_a_tile_that_was_paid_for_after_the_board_was_archived_is_held(site, api):
    first, second = rich(api), rich(api)
    deal(first, 1)
    site.back_up()
    deal(second, 1)
    ok(ask(second := api.player(second.device), "heat", tile=1, amount=100))
    ok(ask(second, "reserve", tiles=[2]))
    site.archive(second)
    lose_and_restore(site)
    assert (holders(api), second.wallet()["gold"]) == ({1: second.account}, 885)
    assert round(second.get("/api/tiles/mine")["held"][0]["heat"]) == 114


def test_tiles_whose_deals_have_lost_their_keys_come_back(site, api):
    old, late = rich(api), rich(api)
    deal(old, 1, 2)
    deal(late, 3)
    api.clock.advance(days=40)
    site.run_job(upkeep.FEATURE.jobs[0])
    assert api.sql("SELECT FROM request_keys WHERE kind = 'tiles'") == []
    site.back_up()
    deal(late, 2, 4)
    site.archive(old, SHARED)
    lose_and_restore(site)
    assert holders(api) == {1: old.account, 2: old.account, 3: late.account}


def test_a_buyer_whose_clock_was_behind_keeps_the_tile_and_a_deletion_keeps_it_free(site, api):
    first, second, gone = rich(api), rich(api), rich(api)
    deal(first, 1, 2)
    api.clock.advance(seconds=-3)
    deal(second, 1)
    deal(gone, 2)
    ok(gone.ops("delete", {"confirm": gone.account}))
    site.back_up()
    for order in ((first, second), (second, first)):
        site.lose_database()
        assert [site.restore(player) for player in order] == [0, 0]
        assert holders(api) == {1: second.account}


def test_a_restore_over_living_wallets_gives_no_tile(site, api):
    player = rich(api)
    deal(player, 1)
    site.back_up()
    api.sql("DELETE FROM tiles")  # as in a database from before the deal
    assert site.restore() == 0 and holders(api) == {}


@pytest.mark.parametrize("seed", range(3))
def test_each_tile_is_with_the_last_buyer_whose_payment_came_back(site, api, seed):
    dice, players = Random(seed), [rich(api, 10**6) for _ in range(3)]
    deals, archived_after = [], {player.account: 0 for player in players}
    site.back_up()
    for _ in range(25):
        if dice.random() < 0.25:
            site.archive(whom := dice.choice([*players, SHARED]))
            archived_after[whom and whom.account] = len(deals)
        elif holders(api).get(tile := dice.randint(1, 4)) != (player := dice.choice(players)).account:
            deal(player, tile)
            deals.append((tile, player.account))
    lose_and_restore(site)
    paid = [each for number, each in enumerate(deals) if number < archived_after[each[1]]]
    assert api.sql("SELECT count(*) FROM ledger WHERE source = 'tiles'") == [(len(paid),)]
    assert holders(api) == dict(paid)


def test_a_tile_that_was_taken_on_a_wrong_clock_and_has_healed_comes_back(site, api):
    player = rich(api)
    api.clock.advance(days=400)
    deal(player, 1)
    api.clock.advance(days=-400)
    player.get("/api/tiles")
    site.back_up()
    lose_and_restore(site)
    assert holders(api) == {1: player.account}
