import pytest


@pytest.fixture
def api(serve, own_database_url):
    return serve("", url=own_database_url)
