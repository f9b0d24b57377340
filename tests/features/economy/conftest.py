import pytest

from tests.features.economy.play import GAME
from tests.support.app import Clock, serving


@pytest.fixture(scope="session")
def two_servers(database_url):
    with serving(database_url, GAME) as one, serving(database_url, GAME) as other:
        yield one, other


@pytest.fixture
def api(two_servers):
    """Each server has a clock of its own, and every test starts both at noon on Monday 7 January 2030."""
    for each in two_servers:
        each.clock.now = Clock().now
    return two_servers[0]


@pytest.fixture
def other_api(api, two_servers):
    return two_servers[1]


@pytest.fixture
def player(api):
    return api.player()
