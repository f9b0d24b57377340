from tests.support.client import key, ok, put, refused


def old_open(player, schema):
    return player.request("POST", "/api/save/open", {"schema": schema})


def test_an_older_build_takes_no_epoch(plain):
    player = plain.player()
    ok(player.save({"a": 1}, schema=3))

    assert refused(old_open(player, 2), 409, "client_outdated")["schema"] == 3
    refused(player.request("POST", "/api/save/open"), 409, "client_outdated")

    ok(player.patch(put("/a", 2), schema=3))
    assert player.open(schema=3)["schema"] == 3


def test_an_older_build_cannot_save_even_by_force_and_hears_that_first(plain):
    player = plain.player()
    ok(player.save({"a": 1}, schema=3))
    refused(player.save({}, schema=2, force=True), 409, "client_outdated")
    refused(player.patch(put("/a", 2)), 409, "client_outdated")
    refused(player.save({}, schema=2, epoch="old", base_ver=0), 409, "client_outdated")
    assert (player.data(), player.history()[0]["why"]) == ({"a": 1}, "refused")


def test_only_a_save_raises_it(plain):
    player = plain.player()
    ok(player.save({}, schema=1))
    assert player.open(schema=5)["schema"] == 1
    player.open(schema=1)
    ok(player.patch(put("/a", 1), schema=5))
    refused(old_open(player, 1), 409, "client_outdated")


def test_a_rollback_brings_the_versions_schema_and_a_reset_clears_it(plain):
    player = plain.player()
    ok(player.save({"a": 1}, schema=1))
    ok(player.save({"a": 2}, schema=2))

    ok(player.ops("rollback", {"request_id": key(), "id": player.history()[-1]["id"]}))
    assert player.open(schema=1)["data"] == {"a": 1}

    ok(player.ops("rollback", {"request_id": key(), "id": player.history()[0]["id"]}))
    assert refused(old_open(player, 1), 409, "client_outdated")["schema"] == 2

    ok(player.ops("reset", {"request_id": key()}))
    assert player.open()["schema"] == 0
