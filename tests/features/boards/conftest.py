"""A test that takes `api` runs twice: on PostgreSQL alone, and with a Valkey. Its boards start empty."""

import pytest

from grantlane.features.boards.section import BoardList
from tests.conftest import migrated
from tests.features.boards.steps import GAME
from tests.ops.backup.site import Site
from tests.support.app import Clock, game_of, serving
from tests.support.server import wait_for
from tools.own_valkey import own_valkey

BOARDS = len(game_of(GAME)[BoardList].by_name)


@pytest.fixture(scope="package", autouse=True)
def quick_keeper():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grantlane.features.boards.copy_upkeep._PAUSE_SECONDS", 0.03)
        yield


def until_copied(api):
    level = "SELECT count(stamp), (SELECT count(*) FROM board_changes) FROM board_copies"
    wait_for(lambda: api.sql(level) == [(BOARDS, 0)], "the copies to catch up")


@pytest.fixture(scope="module", params=["postgres", "valkey"])
def store(request, admin_url):
    with migrated(admin_url) as url:
        if request.param == "postgres":
            with serving(url, GAME) as api:
                yield api, None
        else:
            with own_valkey() as valkey, serving(url, GAME, redis_url=valkey.url) as api:
                yield api, valkey


@pytest.fixture
def api(store):
    api, valkey = store
    api.clock.now = Clock().now
    tables = ("board_copies", "board_entries", "board_changes", "board_winners", "accounts", "revocations")
    api.sql(
        f"DO $$ BEGIN {''.join(f'DELETE FROM {name};' for name in tables)} DELETE FROM board_copies; END $$"
    )
    if valkey:
        until_copied(api)
    return api


@pytest.fixture
def site(api, tmp_path):
    return Site(api, str(tmp_path), GAME)
