"""A player who was in mid-game at the upgrade."""

import json

import pytest

from tests.support.client import noise, ok, put, refused
from tests.upgrade.old import assert_says, data_of, with_member


def test_every_save_and_all_that_goes_with_it_comes_back(each_realm):
    def check(realm, player):
        realm.assert_save(player)
        realm.assert_belongings(player)
        assert not player.get("/api/save/status", epoch=realm.epoch)["stale"]
        [listed] = [each for each in player.get("/api/me")["realms"] if each["realm"] == realm.realm]
        assert (listed["ver"], listed["bytes"]) == (realm.ver, len(realm.text) * realm.has_save)

    each_realm(check)


def test_opening_gives_the_save_and_retires_the_old_epoch(each_realm):
    def check(realm, player):
        opened = player.request("POST", "/api/save/open", {"schema": realm.schema})
        assert data_of(opened) == realm.text
        assert_says(opened.json(), realm.head)
        refused(player.save({"late": True}, schema=realm.schema), 409, "stale_epoch")
        realm.assert_save(player)

    each_realm(check)


def test_a_request_whose_answer_was_lost_in_the_upgrade_replays(old, api, each_realm):
    def check(realm, player):
        method, body, answer = realm.last_write
        replayed = answer | {"replayed": True}
        assert_says(ok(player.request(method, "/api/save", body)), replayed)
        same_key = {"write_id": realm.head["write_id"], "base_ver": realm.ver - 1, "schema": realm.schema}
        refused(player.save({"other": 1}, **same_key), 422, "key_reused")
        player.open(schema=realm.schema)
        assert_says(ok(player.request(method, "/api/save", body)), replayed)
        realm.assert_save(player)

    assert {realm.last_write[0] for realm in old.realms.values() if realm.last_write} == {"POST", "PATCH"}
    each_realm(check, lambda realm: realm.last_write)
    for name, path, body, answer in old.requests:
        player, door = old.realms[name].client(api), path.removeprefix("/api/ops/")
        again = player.request("POST", path, body) if door == path else player.ops(door, body)
        assert_says(ok(again), answer | {"replayed": True})
        old.realms[name].assert_save(player)


@pytest.mark.parametrize("first", ["whole", "patch"])
def test_saves_go_on_and_another_server_reads_them(api, upgrade, each_realm, first):
    def write(realm, player, way, member):
        before = texts.get(realm.name, realm.text)
        text = with_member(before, b'"%b":1.10' % member)
        if way == "patch" and before != b"null":
            saved = player.patch(b'[{"op":"add","path":"/%b","value":1.10}]' % member, schema=realm.schema)
        else:
            saved = player.save(text, schema=realm.schema)
        texts[realm.name] = stored = player.text()
        realm.assert_patched(stored, text)
        assert (ok(saved)["replayed"], saved.json()["bytes"]) == (False, len(stored))

    def play(realm, player):
        write(realm, player, first, b"one")
        write(realm, player, "whole", b"two")
        write(realm, player, "patch", b"three")
        assert player.ver == realm.ver + 3

    def check(realm, player):
        assert player.text() == texts[realm.name]
        realm.assert_history(player)
        realm.assert_belongings(player)

    texts = {}
    each_realm(play)
    each_realm(check, server=upgrade(api.database_url))


def test_a_long_run_of_saves_leaves_the_old_versions_whole(old, api, upgrade):
    realm = old.realms["eventful"]
    player, data = realm.client(api), json.loads(realm.text)
    for turn in range(150):
        data["region1"]["log"][turn % 45] = line = noise(turn, 600)
        ok(player.patch([{"op": "replace", "path": f"/region1/log/{turn % 45}", "value": line}]))
    player = realm.client(upgrade(api.database_url))
    assert player.data() == data
    realm.assert_history(player)


def test_the_fence_guards_an_old_save(old, api):
    realm = old.realms["tower"]
    player = realm.client(api)
    conflict = refused(player.patch(put("/later", 1), base_ver=realm.ver - 1), 409, "version_conflict")
    assert conflict["current"]["data"] == json.loads(realm.text)
    assert refused(player.patch(put("/maxFloor", 0)), 409, "regression")["path"] == "/maxFloor"
    realm.assert_save(player)


def test_the_grant_lane_goes_on_from_the_old_ack_and_items(old, api):
    realm = old.realms["tower"]
    player, data = realm.client(api), json.loads(realm.text)
    api.clock.advance(minutes=1)
    assert ok(player.battle("floor-2"))["credited"], "the stored save meets its `requires`"
    pending, lost = player.pending(), data["bag"].pop()
    assert_says(pending[: len(realm.pending)], realm.pending)
    data["bag"] += [item for grant in pending for item in grant["items"]]
    data["grantAck"] = {"through": max(pending[-1]["seq"], *data["grantAck"]["also"])}
    ok(player.save(data))
    [correction] = player.pending()
    assert [(item["uid"], item["state"]) for item in correction["items"]] == [(lost["uid"], lost)]
    assert correction["removes"] == []
