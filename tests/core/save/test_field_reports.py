"""Faults that players and developers have reported in other games and backends."""

from tests.support.client import key, ok, put, refused


def restore(player, why):
    version = next(each for each in player.history() if each["why"] == why)
    ok(player.ops("rollback", {"request_id": key(), "id": version["id"]}))
    return player.open()["data"]


def test_a_tab_left_open_for_days_cannot_replace_newer_progress(tower, player):
    """pokerogue#2052"""
    ok(player.save({"day": 1}))
    tower.clock.advance(days=4)
    phone = tower.player(player.device)
    ok(phone.save({"day": 5}))
    for base_ver in (player.ver, phone.ver):
        refused(player.save({"day": 1}, base_ver=base_ver), 409, "stale_epoch")
        refused(player.patch(put("/day", 1), base_ver=base_ver), 409, "stale_epoch")
    assert phone.data() == {"day": 5}


def test_the_replaced_tab_learns_why_and_one_reload_mends_it(tower, player):
    """pokerogue#7157"""
    ok(tower.player(player.device).save({"maxFloor": 2}))
    assert "opened somewhere else" in refused(player.save({}), 409, "stale_epoch")["detail"]
    ok(player.save(player.open()["data"] | {"maxFloor": 3}))


def test_two_autosaving_devices_never_take_turns(tower, player):
    """AntimatterDimensionsSourceCode#3002"""
    phone = tower.player(player.device)
    for tick in range(4):
        ok(phone.save({"phone": tick}))
        refused(player.save({"desk": tick}, base_ver=phone.ver, force=True), 409, "stale_epoch")
        assert phone.data() == {"phone": tick}


def test_conflict_bad_body_and_no_permission_differ(player):
    """nakama#2557"""
    refused(player.save({}, base_ver=4), 409, "version_conflict")
    refused(player.save([]), 400, "bad_request")
    player.token = "someone"
    refused(player.save({}), 401, "unauthorized")


def test_spending_or_a_prestige_is_no_conflict(player):
    """AntimatterDimensionsSourceCode#3344"""
    ok(player.save({"playerXp": 9, "coins": 500, "run": {"floor": 7}}))
    ok(player.save({"playerXp": 9, "coins": 0}))


def test_after_picking_the_wrong_side_the_other_can_be_recovered(player):
    """AntimatterDimensionsSourceCode#3344"""
    ok(player.save({"maxFloor": 9}))
    refused(player.save({"maxFloor": 2}), 409, "regression")
    ok(player.save({"maxFloor": 2}, force=True))
    assert restore(player, "force") == {"maxFloor": 9}
    assert restore(player, "refused") == {"maxFloor": 2}


def test_a_conflict_shows_both_summaries_and_times_even_of_zero(tower, player):
    """Trimps-Bug-Tracker#1"""
    saved = ok(player.save({"heroName": "", "maxFloor": 0}))
    tower.clock.advance(hours=1)
    problem = refused(player.save({"heroName": "Bo", "maxFloor": 0}, base_ver=0), 409, "version_conflict")
    assert problem["current"]["summary"] == {"/heroName": "", "/maxFloor": 0}
    assert problem["current"]["saved_at"] == saved["saved_at"]
    assert problem["yours"] == {
        "summary": {"/heroName": "Bo", "/maxFloor": 0},
        "received_at": player.get("/api/save")["server_time"],
    }


def test_one_good_save_can_be_restored_after_an_empty_one(plain):
    """pokerogue#7138"""
    player, bystander = plain.player(), plain.player()
    ok(player.save({"dex": [1]}))
    ok(player.save({"dex": [1, 2, 3]}))
    for _ in range(30):
        ok(player.save({}))
        plain.clock.advance(minutes=10)
    ok(bystander.save({"dex": [7]}))
    assert restore(player, "shrink") == {"dex": [1, 2, 3]}
    ok(bystander.patch(put("/dex", [7, 8])))


def test_a_restore_can_be_undone(player):
    """Evolve#1493"""
    ok(player.save({"maxFloor": 1}))
    ok(player.save({"maxFloor": 2}))
    assert restore(player, "timed") == {"maxFloor": 1}
    assert restore(player, "rollback") == {"maxFloor": 2}


def test_a_page_on_another_origin_can_read_the_size_limit(small):
    """nakama#359"""
    player = small.player()
    for size in (2000, 3_000_000):
        body = player.body("data", {"a": "x" * size})
        answer = player.request("POST", "/api/save", body, headers={"Origin": "https://game.example"})
        assert refused(answer, 413, "too_large")["limit"] == 1000
        assert answer.headers["access-control-allow-origin"] == "*"
