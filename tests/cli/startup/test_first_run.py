"""What a first `grantlane serve` makes, with nothing set."""

import stat

import pytest

from grantlane.base.db.embedded import reach_database
from tests.cli.startup.steps import Player, postmaster, refusal
from tests.support.postgres import fresh_database, postgres_url, query
from tests.support.server import running_server, server, wait_for, wait_until_gone

INSTALL = {"GRANTLANE_POSTGRES_BIN": ""}


@pytest.mark.long
def test_it_installs_a_private_durable_database_even_after_a_kill_in_mid_install(open_folder):
    with server(cwd=open_folder, env=INSTALL | {"GRANTLANE_POOL_SIZE": "60"}, workers=2) as first:
        home = open_folder / "grantlane-data/postgres"
        first.launch()
        wait_for((home / "programs").exists, "the install to begin", seconds=180)
        first.kill(everything=True)
        assert not (home / "cluster").exists()

        first.start()
        player = Player(first.url)
        player.save({"heroName": "Åsa 勇者"})
        assert player.load() == {"heroName": "Åsa 勇者"}

        database = postmaster(first.data)
        assert database.cmdline()[0] == str(home / "programs/bin/postgres")
        assert database.uids().real != 0
        assert stat.S_IMODE((home / "cluster").stat().st_mode) == 0o700
        with reach_database(first.data) as url:
            settings = dict(query(url, "SELECT name, setting FROM pg_settings"))
        assert settings["server_version"].startswith("17.")
        assert settings["listen_addresses"] == ""
        assert settings["fsync"] == settings["synchronous_commit"] == settings["data_checksums"] == "on"
        assert int(settings["max_connections"]) > 2 * 60
        assert first.health() == 200, "reaching a running server's database must not stop it"

        assert f"in use by another Grantlane (process {first.pid})" in refusal(data=first.data)
        assert "already in use" in refusal(port=first.port)
        assert player.load() == {"heroName": "Åsa 勇者"}

        wait_for(lambda: f"Serving on {first.url}" in first.log, "the address to be announced")
        assert str(first.data / "ops-key") in first.log
        assert "heroName" not in first.log
        assert player.headers["Authorization"].split()[1] not in first.log
        for name in ("secret", "ops-key"):
            assert stat.S_IMODE((first.data / name).stat().st_mode) == 0o600
            assert (first.data / name).read_text().strip() not in first.log


def test_a_kill_while_the_cluster_is_being_made_leaves_nothing_in_the_way():
    with server() as first:
        first.launch()
        wait_for((first.data / "postgres/cluster.new/PG_VERSION").exists, "initdb to begin")
        first.kill(everything=True)
        first.start()
        assert Player(first.url).load() is None


def test_a_signal_while_starting_ends_it_quietly():
    with server() as first:
        first.launch()
        wait_for((first.data / "postgres/cluster.new/PG_VERSION").exists, "initdb to begin")
        children = first.processes()[1:]
        assert first.stop() == 0
        assert "Traceback" not in first.log
        wait_until_gone(children)


def test_with_everything_from_the_environment_it_writes_no_file():
    keys = {"GRANTLANE_SECRET": "tiny-secret", "GRANTLANE_OPS_KEY": "tiny-key"}
    with (
        postgres_url() as admin,
        fresh_database(admin) as url,
        running_server(database_url=url, env=keys) as running,
    ):
        operator = Player(running.url)
        operator.headers = {"Authorization": "Bearer tiny-key"}
        assert "flags" in operator.call("GET", "/api/ops/flags")
        assert not running.data.exists()
        for name, value in keys.items():
            assert f"{name} is under 16 characters" in running.log
            assert value not in running.log
