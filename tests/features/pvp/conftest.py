import pytest

from tests.conftest import migrated
from tests.features.pvp.steps import GAME
from tests.support.app import serving


@pytest.fixture(scope="package")
def server(admin_url):
    with migrated(admin_url) as url, serving(url, GAME) as api:
        yield api


@pytest.fixture
def api(server):
    """With empty queues."""
    server.sql("TRUNCATE pvp_tickets, pvp_matches, pvp_seats, board_entries")
    return server


@pytest.fixture
def pair(api):
    return api.player(), api.player()
