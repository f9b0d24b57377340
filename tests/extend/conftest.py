import pytest

from grantlane.db.history import History
from grantlane.db.migrate import migrate, with_schema_lock
from grantlane.game.load import load_game
from tests.conftest import migrated
from tests.extend.games import FILES, GAME, folder_with
from tests.support.app import serving


@pytest.fixture(scope="package")
def url(admin_url, tmp_path_factory):
    game = load_game(folder_with(tmp_path_factory.mktemp("game"), FILES["feature.py"]))
    with migrated(admin_url) as url:
        with_schema_lock(url, lambda connection: History.of(game).write_if_needed(connection, "first"))
        migrate(url, game)
        yield url


@pytest.fixture(scope="package")
def api(url):
    with serving(url, GAME, files=FILES) as api:
        yield api


@pytest.fixture
def player(api):
    player = api.player()
    player.gift(currency={"gold": 10})
    return player
