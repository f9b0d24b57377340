import pytest

from tests.support.app import Clock, serving
from tests.support.client import key

# Guesses are counted in the database under the secret, so other folders' tests must not share it.
SECRET, CLOCK = key(), Clock()


@pytest.fixture(scope="session")
def tower(database_url):
    with serving(database_url, secret=SECRET, clock=CLOCK) as api:
        yield api


@pytest.fixture(scope="session")
def plain(database_url):
    with serving(database_url, "", secret=SECRET, clock=CLOCK) as api:
        yield api
