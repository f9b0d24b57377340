import pytest

from tests.support.app import serving

GROUPS = '[save.parts]\nrun = ["/run"]\nparty = ["/party"]'


@pytest.fixture(scope="session")
def grouped(database_url):
    with serving(database_url, GROUPS) as api:
        yield api
