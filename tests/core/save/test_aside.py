from tests.support.client import key, ok, refused


def aside(player, data, why="conflict"):
    return player.request("POST", "/api/save/aside", {"why": why, "base_ver": player.ver, "data": data})


def test_a_state_is_kept_once_and_support_can_make_it_the_save(player):
    ok(player.save({"maxFloor": 9}))
    first, second, again = (ok(aside(player, {"maxFloor": floor})) for floor in (2, 3, 2))
    assert again == first | {"replayed": True} and second["id"] != first["id"]
    assert (player.data(), player.get("/api/save")["ver"]) == ({"maxFloor": 9}, 1)
    assert ok(player.ops("version", ver=1))["data"] == {"maxFloor": 9}
    ok(player.ops("rollback", {"request_id": key(), "id": first["id"]}))
    assert player.data() == {"maxFloor": 2}


def test_such_copies_push_out_no_other(player):
    ok(player.save({"maxFloor": 9}))
    ok(player.save({}, force=True))
    for floor in range(25):
        ok(aside(player, {"maxFloor": floor}, ["conflict", "replaced"][floor % 2]))
    whys = [each["why"] for each in player.history()]
    assert (len(whys), whys[-2:]) == (22, ["force", "timed"])


def test_bad_input_keeps_nothing(serve):
    player = serve("[limits]\nsave_bytes = 1000").player()
    refused(aside(player, {"a": "x" * 1000}), 413, "too_large")
    refused(aside(player, [1]), 400, "bad_request")
    refused(aside(player, {}, "rollback"), 400, "bad_request")
    assert player.history() == []
