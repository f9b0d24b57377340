import pytest

from tests.conftest import migrated
from tests.features.arena.steps import GAME
from tests.ops.backup.site import Site
from tests.support.app import Clock, serving


@pytest.fixture(scope="package")
def server(admin_url):
    with migrated(admin_url) as url, serving(url, GAME) as api:
        yield api


@pytest.fixture
def api(server):
    """With an empty arena, at noon on a Monday."""
    server.clock.now = Clock().now
    server.sql("TRUNCATE accounts, arena_defences, arena_fights, board_entries")
    return server


@pytest.fixture
def site(api, tmp_path):
    return Site(api, str(tmp_path), GAME)
