from tests.facade.tables import assert_parts_equal_monolith, large_save
from tests.support.client import ok, put, refused


def test_a_write_that_fails_in_any_table_leaves_no_trace(serve, own_database_url):
    api = serve("", url=own_database_url)
    player = api.player()
    ok(player.save(large_save()))
    for table in ("saves", "save_parts", "save_parts_mark"):
        api.sql(f"ALTER TABLE {table} ADD CONSTRAINT fault CHECK (ver < 2)")
        for force in (False, True):
            problem = refused(player.patch(put("/run/hp", 2), force=force, write_id="w"), 500, "internal")
            assert table not in problem["detail"]
        assert_parts_equal_monolith(player)
        assert (player.data(), len(player.history())) == (large_save(), 1)
        api.sql(f"ALTER TABLE {table} DROP CONSTRAINT fault")
    assert ok(player.patch(put("/run/hp", 2), write_id="w"))["ver"] == 2
