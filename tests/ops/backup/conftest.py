import pytest

from tests.conftest import migrated
from tests.ops.backup.site import GAME, Site
from tests.support.app import serving


@pytest.fixture(scope="module")
def api(admin_url):
    with migrated(admin_url) as url, serving(url, GAME) as api:
        yield api


@pytest.fixture
def site(api, tmp_path):
    site = Site(api, str(tmp_path / "backups"))
    site.lose_database()
    return site
