"""Each test gets its own copy of what a release stored, so every realm starts untouched since the upgrade."""

import fcntl
import os
import shutil
from contextlib import ExitStack

import pytest

from grantlane.base.db.embedded import own_database
from grantlane.base.db.embedded.cluster import DATABASE
from grantlane.db.migrate import migrate
from tests.support.app import Clock, serving
from tests.support.client import key, ok
from tests.support.postgres import cached_programs, query
from tests.upgrade.releases import RELEASES

pytest.register_assert_rewrite("tests.upgrade.old")
from tests.upgrade.old import Old  # noqa: E402 - after its asserts are registered

# What the stories and the tests bring about. Any other flag says that the server doubted what was stored.
_EARNED_FLAGS = {"regression", "version_conflict", "stale_epoch", "key_reused", "mirror_corrected"}
_EARNED_FLAGS |= {"item_missing"}


@pytest.fixture(scope="session", params=RELEASES, ids=lambda release: release.commit[:7])
def old(request, tmp_path_factory):
    """Written once, by whichever test process comes first."""
    release, base = request.param, tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / release.commit[:7]
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "record").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            release.unpack(folder / "tree")
            release.run(folder / "tree", "write_data.py", folder)
    return Old(release, folder)


@pytest.fixture(scope="session")
def cluster_url(old, tmp_path_factory):
    """The release's database, in a copy of its data folder. It is only ever a template."""
    data = old.copy_data(tmp_path_factory.mktemp("cluster") / "data")
    with own_database(data, connections=60, programs=cached_programs()) as url:
        assert query(url, "SELECT version_num FROM alembic_version") == [(old.release.revision,)]
        yield url
    shutil.rmtree(data)


@pytest.fixture
def new_database(cluster_url):
    """`new_database()` is the URL of a copy of the release's database, and with `empty` that of a blank one."""
    with ExitStack() as stack:

        def new(*, empty=False):
            name = f"test_{key()}"
            query(cluster_url, f"CREATE DATABASE {name} TEMPLATE {'template0' if empty else DATABASE}")
            stack.callback(query, cluster_url, f"DROP DATABASE {name} WITH (FORCE)")
            return cluster_url.replace(f"/{DATABASE}?", f"/{name}?")

        yield new


@pytest.fixture
def upgrade(old, new_database):
    """`upgrade(url)` migrates a database, and serves it with today's code and the release's game and secrets."""
    # It asks for `new_database` so that its servers stop before their databases go.
    clock, served = Clock(), {}
    clock.now = old.now
    files = {"items.csv": (old.game / "items.csv").read_text()}
    with ExitStack() as stack:

        def start(url, toml=old.toml):
            migrate(url)
            options = {"files": files, "clock": clock, "secret": old.secret, "ops_key": old.ops_key}
            served[url] = stack.enter_context(serving(url, toml, **options))
            return served[url]

        yield start
        for api in served.values():
            flags = ok(api.ops("flags", days=3650))["flags"]
            sound = [each for each in flags if each["account_id"] != old.realms["damaged parts"].account]
            assert [each for each in sound if each["kind"] not in _EARNED_FLAGS] == []


@pytest.fixture
def api(upgrade, new_database):
    return upgrade(new_database())


@pytest.fixture
def each_realm(old, api, subtests):
    """`each_realm(check)` runs `check(realm, player)` as a subtest for every realm that `only` accepts."""

    def run(check, only=lambda realm: True, server=api):
        chosen = list(filter(only, old.realms.values()))
        assert chosen
        for realm in chosen:
            with subtests.test(realm.name):
                check(realm, realm.client(server))

    return run
