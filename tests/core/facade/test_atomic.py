from grantlane.core.facade.folding import MAX_ENTRIES
from tests.core.facade.tables import assert_parts_equal_monolith, large_save, parts
from tests.support.client import ok, put, refused


def test_a_write_that_fails_in_any_table_leaves_no_trace(serve, own_database_url):
    api = serve("", url=own_database_url)
    player = api.player()
    ok(player.save(large_save()))
    for table in ("saves", "save_journal", "save_parts_mark"):
        api.sql(f"ALTER TABLE {table} ADD CONSTRAINT fault CHECK (ver < 2)")
        for force in (False, True):
            problem = refused(player.patch(put("/run/hp", 2), force=force, write_id="w"), 500, "internal")
            assert table not in problem["detail"]
        assert_parts_equal_monolith(player)
        assert (player.data(), len(player.history())) == (large_save(), 1)
        api.sql(f"ALTER TABLE {table} DROP CONSTRAINT fault")
    assert ok(player.patch(put("/run/hp", 2), write_id="w"))["ver"] == 2


def test_a_fold_that_fails_in_the_parts_leaves_no_trace(serve, own_database_url):
    api = serve("", url=own_database_url)
    player = api.player()
    ok(player.save(large_save()))
    api.sql("ALTER TABLE save_parts ADD CONSTRAINT fault CHECK (ver < 2)")
    while (answer := player.patch(put("/run/hp", player.ver + 1))).status_code == 200:
        assert player.ver <= MAX_ENTRIES + 1
    refused(answer, 500, "internal")
    assert player.data()["run"]["hp"] == player.get("/api/save")["ver"] == player.ver
    assert_parts_equal_monolith(player)
    api.sql("ALTER TABLE save_parts DROP CONSTRAINT fault")
    ok(player.patch(put("/run/hp", 0)))
    assert parts(player)["journal_entries"] == 0
