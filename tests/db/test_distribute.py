import pytest

from grantlane.cli import main
from grantlane.db.distribute import per_player_tables
from grantlane.db.migrate import migrate
from tests.support import citus
from tests.support.app import serving
from tests.support.client import ok
from tests.support.postgres import fresh_database, query


def test_without_citus_the_command_says_so(admin_url, monkeypatch, capsys):
    monkeypatch.delenv("GRANTLANE_DATABASE_URL", raising=False)
    assert main(["db", "distribute"]) == 1
    assert "set GRANTLANE_DATABASE_URL" in capsys.readouterr().err
    with fresh_database(admin_url) as url:
        monkeypatch.setenv("GRANTLANE_DATABASE_URL", url)
        assert main(["db", "distribute"]) == 1
    assert "CREATE EXTENSION citus" in capsys.readouterr().err


@pytest.mark.skipif(not citus.URL, reason="GRANTLANE_TEST_CITUS_URL is not set")
def test_players_keep_their_saves_and_each_account_lands_on_one_node(monkeypatch, capsys):
    with citus.empty_database() as url:
        migrate(url)
        with serving(url) as api:
            players = [api.player() for _ in range(16)]
            for player in players:
                ok(player.save({"heroName": player.account}))
                ok(player.battle())

            monkeypatch.setenv("GRANTLANE_DATABASE_URL", url)
            assert main(["db", "distribute"]) == main(["db", "distribute"]) == 0
            assert capsys.readouterr().out.endswith("Every per-player table is distributed.\n")

            for player in players:
                ok(player.patch([{"op": "add", "path": "/maxFloor", "value": 1}]))
                assert player.data() == {"heroName": player.account, "maxFloor": 1}
                assert len(player.pending()) == 1
        where = """
            SELECT DISTINCT nodeport FROM pg_dist_shard_placement, unnest($1::text[]) name
            WHERE shardid = get_shard_id_for_distribution_column(name::regclass, $2::uuid)
        """
        homes = [query(url, where, per_player_tables(), player.account) for player in players]
        assert {len(home) for home in homes} == {1}
        assert len({home[0] for home in homes}) > 1
