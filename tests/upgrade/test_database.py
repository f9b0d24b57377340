"""The migration itself, and a data folder under `grantlane serve`."""

import httpx
import pytest

from tests.support.client import Api, ok, put
from tests.support.postgres import query
from tests.support.server import running_server, wait_for
from tests.upgrade.old import with_member


def row_versions(url):
    """Every player's rows, in whatever tables there are. Renaming a table changes none of this."""
    tables = query(
        url,
        "SELECT c.oid::regclass::text, c.relfilenode FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid"
        " WHERE c.relkind = 'r' AND a.attname = 'account_id'",
    )
    selects = [
        f"SELECT account_id::text, {file}, ctid::text, xmin::text FROM {name}" for name, file in tables
    ]
    return set(query(url, " UNION ALL ".join(selects)))


def test_no_players_row_is_written_until_that_player_comes(old, new_database, upgrade):
    url = new_database()
    before = row_versions(url)
    assert {row[0] for row in before} == {realm.account for realm in old.realms.values()}
    api = upgrade(url)
    assert api.http.get("/healthz").status_code == 200
    assert row_versions(url) - before == set()

    realm = old.realms["large, patched"]
    ok(realm.client(api).patch(put("/later", 1)))
    assert {row[0] for row in row_versions(url) - before} == {realm.account}


@pytest.mark.long
def test_a_data_folder_opens_with_its_secrets_and_backups(old, tmp_path):
    data = old.copy_data(tmp_path / "data")
    archives = {file: file.read_bytes() for file in (data / "backups").rglob("*.zst")}
    with (
        running_server(game=old.game, data=data) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60, verify=False) as http,
    ):
        api = Api(http, old.ops_key, None, None)
        for realm in old.realms.values():
            realm.assert_save(realm.client(api))
        realm = old.realms["tower"]
        player = realm.client(api)
        ok(player.patch(put("/later", 1)))
        assert player.text() == with_member(realm.text, b'"later":1')

        def has_backed_up():
            jobs = ok(api.ops("jobs"))["jobs"]
            return any(job["name"] == "backup" and job["succeeded_at"] for job in jobs)

        wait_for(has_backed_up, "the server's own backup to succeed")
        assert server.stop() == 0
        assert "Traceback" not in server.log
    assert archives and all(file.read_bytes() == content for file, content in archives.items())
