"""An archive holds saves and history copies whole, however the database holds them."""

from grantlane.ops.upkeep import feature as upkeep
from tests.core.facade.tables import large_save, sql
from tests.platform.jobs.support import run
from tests.support.client import compact, ok, put


def copies(player):
    listed = player.history()
    return {
        each["id"]: ok(player.api.ops("version", account=player.account, id=each["id"])) for each in listed
    }


def test_copies_on_the_journal_and_on_an_anchor_come_back(site, api):
    player = api.player()
    ok(player.save(large_save()))
    for turn in range(4):
        ok(player.patch(put("/run/hp", turn), force=True))
        if turn == 1:
            api.clock.advance(days=2)
            run(api, *upkeep.FEATURE.jobs)
    assert {tuple(row) for row in sql(player, "SELECT frame IS NULL, anchor IS NULL FROM save_history")} == {
        (True, True),
        (False, False),
    }
    before = copies(player), player.text()
    site.back_up()
    site.lose_database()
    assert site.restore() == 0
    again = api.player(player.device)
    assert (copies(again), again.text()) == before


def test_a_backup_mends_a_damaged_save_and_archives_what_is_sound(site, api):
    player = api.player()
    ok(player.save(large_save()))
    ok(player.patch(put("/run/hp", 2)))
    sql(player, "UPDATE save_journal SET base = CASE WHEN base IS NOT NULL THEN 'unreadable'::bytea END")
    site.back_up()
    assert "save_damaged" in player.flags()
    site.lose_database()
    assert site.restore() == 0
    assert api.player(player.device).text() == compact(large_save() | {"run": {"hp": 2}})
