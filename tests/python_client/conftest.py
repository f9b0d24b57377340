import pytest

from tests.sdk.driver import GAME
from tests.support.app import serving


@pytest.fixture(scope="package")
def api(database_url):
    with serving(database_url, GAME, token_hours=24) as api:
        yield api
