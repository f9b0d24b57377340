"""The journal is let go once it is past the window, and history's copies outlast it."""

import pytest

from grantlane.ops.upkeep import feature as upkeep
from tests.core.facade.tables import assert_parts_equal_monolith, large_save, parts, sql
from tests.platform.jobs.support import run
from tests.support.client import compact, key, noise, ok, put

GAME = "save.rewind_hours = 48"


@pytest.fixture
def player(serve, own_database_url):
    return serve(GAME, url=own_database_url, cache_mb=0).player()


def at(ver):
    return large_save() | {"run": {"hp": ver, "log": noise(ver, 200)}}


def play(player, saves, **pause):
    for _ in range(saves):
        player.api.clock.advance(**pause)
        ok(player.patch(put("/run", at(player.ver + 1)["run"])) if player.ver else player.save(at(1)))


def night(player):
    run(player.api, *upkeep.FEATURE.jobs, toml=GAME)
    assert {job["state"] for job in ok(player.api.ops("jobs"))["jobs"]} == {"idle"}


def vers(player):
    return sorted(ver for (ver,) in sql(player, "SELECT ver FROM save_journal"))


def assert_history_is_whole(player):
    for each in player.history():
        answer = player.api.ops("version", account=player.account, id=each["id"])
        assert answer.content.endswith(b'"data":%b}' % compact(at(each["ver"])))
    assert player.flags() == {}


def stored_bytes(player, table):
    return sql(player, f"SELECT coalesce(sum(octet_length(frame)), 0) FROM {table}")[0][0]


def test_the_window_stays_and_what_is_before_its_base_goes(player):
    play(player, 180, hours=1)
    assert stored_bytes(player, "save_history") == 0
    night(player)
    assert 1 < vers(player)[0] <= 180 - 48
    assert vers(player) == list(range(vers(player)[0], 181))
    assert_history_is_whole(player)
    assert_parts_equal_monolith(player)


def test_a_player_who_left_keeps_one_base_and_copies_that_share_one_text(player):
    play(player, 25, minutes=11)
    player.api.clock.advance(hours=47)
    night(player)
    assert len(vers(player)) == 25
    player.api.clock.advance(hours=24)
    night(player)

    assert vers(player) == [25]
    assert len(player.history()) == 20
    kept = stored_bytes(player, "save_history") + stored_bytes(player, "save_anchors")
    assert kept < 1.2 * parts(player)["base_bytes"]
    assert_history_is_whole(player)
    play(player, 1, minutes=1)
    assert player.text() == compact(at(26))
    assert_parts_equal_monolith(player)
    ok(player.ops("rollback", {"request_id": key(), "id": 1}))
    assert player.text() == compact(at(1))


def test_an_anchor_goes_with_the_last_copy_that_needs_it(player):
    play(player, 2, minutes=11)
    player.api.clock.advance(days=3)
    night(player)
    assert stored_bytes(player, "save_anchors") > 0
    sql(player, "DELETE FROM save_history")
    player.api.clock.advance(days=1)
    night(player)
    assert stored_bytes(player, "save_anchors") == 0


def test_a_save_that_was_begun_anew_gets_an_anchor_of_its_own(player):
    texts = [{"world": [noise(f"{life}.{n}", 3000) for n in range(10)]} for life in range(3)]
    for each in texts:
        ok(player.save(each, force=True))
    player.api.clock.advance(days=3)
    night(player)
    assert len(sql(player, "SELECT id FROM save_anchors")) == 2
    for each in player.history():
        assert (
            ok(player.api.ops("version", account=player.account, id=each["id"]))["data"]
            == texts[each["ver"] - 1]
        )


def test_a_journal_that_outgrows_its_room_is_trimmed_at_once_and_history_stays(serve):
    player, blob = serve("save.rewind_mb = 1").player(), lambda ver: {"sealed": noise(ver, 100_000)}
    for ver in range(1, 61):
        player.api.clock.advance(minutes=2)
        ok(player.save(blob(ver)))
        [(weight,)] = sql(player, "SELECT sum(60 + octet_length(base)) FROM save_journal")
        assert weight <= 1_000_000 and [(weight,)] == sql(player, "SELECT weight FROM saves")
    assert 10 < len(vers(player)) < 20 and vers(player)[-1] == 60
    for each in player.history():
        assert ok(player.api.ops("version", account=player.account, id=each["id"]))["data"] == blob(
            each["ver"]
        )
    assert player.flags() == {}


def blobs_then_a_long_absence(player):
    for ver in range(1, 6):
        player.api.clock.advance(minutes=11)
        ok(player.save({"sealed": noise(ver, 5000)}))
    player.api.clock.advance(days=3)
    night(player)
    sql(player, "UPDATE save_journal SET base = 'unreadable'")


def test_the_last_base_of_a_player_who_left_has_a_second_copy(player):
    blobs_then_a_long_absence(player)
    opened = player.open()
    assert (opened["ver"], opened["data"]) == (5, {"sealed": noise(5, 5000)})


def test_with_both_copies_damaged_the_newest_one_in_history_is_taken(player):
    blobs_then_a_long_absence(player)
    sql(player, "DELETE FROM save_parts")
    player.api.sql("UPDATE save_history SET frame = 'unreadable' WHERE ver = 4")
    opened = player.open()
    assert (opened["data"], opened["lost"]) == (
        {"sealed": noise(3, 5000)},
        [{"after_ver": 3, "before_ver": 6}],
    )
