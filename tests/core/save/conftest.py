import pytest

from tests.support.app import NO_RATE_LIMITS, serving


@pytest.fixture(scope="session")
def small(database_url):
    """A game whose saves may have 1,000 bytes."""
    with serving(database_url, NO_RATE_LIMITS + "save_bytes = 1000") as api:
        yield api
