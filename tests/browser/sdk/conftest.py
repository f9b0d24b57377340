import pytest

from tests.browser.sdk.tiny import TOML, Tiny
from tests.support.app import serving


@pytest.fixture(scope="session")
def tiny_api(database_url):
    with serving(database_url, TOML) as api:
        yield api


@pytest.fixture
def tiny(tiny_api, other_origin):
    return Tiny(tiny_api, other_origin)
