"""Support's doors. In each test, the door is the first to touch the realm since the upgrade."""

import json

import pytest

from tests.support.client import compact, key, ok, put, refused
from tests.upgrade.old import assert_says, data_of, with_member

pytestmark = pytest.mark.long


def support(player, door, **fields):
    return ok(player.ops(door, {"request_id": key(), **fields}))


def kept_id(player, ver):
    """A refused save is listed under the `ver` that it was based on."""
    return next(each["id"] for each in player.history() if each["ver"] == ver and each["why"] != "refused")


def without_dead_items(realm, text):
    """As a rollback leaves it."""
    dead = {tomb["uid"] for tomb in realm.inventory["tombs"] if tomb["dead"]}
    data = json.loads(text)
    if "bag" not in data:
        return text
    return compact(data | {"bag": [item for item in data["bag"] if item["uid"] not in dead]})


def test_history_and_comparisons_are_as_they_were(each_realm):
    def check(realm, player):
        realm.assert_history(player)
        for number, changes in realm.changes.items():
            assert_says(ok(player.ops("compare", old=number)), changes)
        assert data_of(player.ops("save")) == realm.text

    each_realm(check)


def test_every_old_version_can_be_rolled_back_to(each_realm):
    def check(realm, player):
        for turn, (number, text) in enumerate(realm.copies.items(), 1):
            assert support(player, "rollback", id=number)["ver"] == realm.ver + turn
            assert player.text() == without_dead_items(realm, text)
        realm.assert_history(player)
        if realm.has_save:
            support(player, "rollback", id=kept_id(player, realm.ver))
            assert player.text() == realm.text

    each_realm(check, lambda realm: realm.copies)


@pytest.mark.parametrize("way", ["force", "reset", "a patch and then force"])
def test_the_save_from_before_the_upgrade_can_be_brought_back(api, each_realm, way):
    def check(realm, player):
        if way == "a patch and then force":
            ok(player.patch(put("/later", 1), schema=realm.schema))
        if way == "reset":
            assert support(player, "reset")["generation"] > realm.head["generation"]
        else:
            ok(player.save({"fresh": "start"}, force=True, schema=realm.schema + 1))
        assert player.text() != realm.text
        support(player, "rollback", id=kept_id(player, realm.ver))
        assert (player.text(), player.get("/api/save")["schema"]) == (realm.text, realm.schema)

    api.clock.advance(minutes=11)  # so that a timed copy is due
    # A reset kills items, which no rollback brings back.
    each_realm(check, lambda realm: realm.has_save and not (way == "reset" and realm.inventory["rows"]))


def test_an_old_save_can_be_pinned_and_compared_with_a_new_one(each_realm):
    def check(realm, player):
        pinned = support(player, "pin", note="before the upgrade")["id"]
        assert pinned not in realm.copies
        ok(player.patch(put("/later", 1), schema=realm.schema))
        realm.assert_patched(player.text(), with_member(realm.text, b'"later":1'))
        assert data_of(player.ops("version", id=pinned)) == realm.text
        changes = ok(player.ops("compare", old=pinned))["changes"]
        assert_says(changes, [{"path": "/later", "before": None, "after": "1"}])

    each_realm(check, lambda realm: realm.has_save)


def test_old_pins_outlast_thinning_until_they_are_unpinned(old, api):
    realm = old.realms["eventful"]
    player, pins = realm.client(api), {each["id"]: each["pin"] for each in realm.history if each["pin"]}
    player.token = api.player(player.device, opened=False).token  # the old one would expire meanwhile
    for turn in range(25):
        api.clock.advance(days=3)
        ok(player.save({"turn": turn}, force=True))
    assert len(pins) == 2 and {each["id"]: each["pin"] for each in player.history() if each["pin"]} == pins
    for number in pins:
        assert data_of(player.ops("version", id=number)) == realm.copies[number]
        support(player, "unpin", id=number)
    assert not any(each["pin"] for each in player.history())


def test_parts_are_listed_and_in_step(old, api, each_realm):
    def check(realm, player):
        parts, mark = ok(player.ops("parts")), {"ver": realm.ver, "generation": realm.head["generation"]}
        assert_says(parts, mark | {"bytes": len(realm.text) * realm.has_save, "watermark": mark})
        assert parts["in_step"] and {"base_bytes", "overlay_bytes"} <= parts.keys()
        assert all({"name", "ver", "bytes", "stored_bytes"} <= part.keys() for part in parts["parts"])
        names[realm.name] = {part["name"] for part in parts["parts"]}
        assert names[realm.name] or realm.text in (b"null", b"{}")
        assert {part["name"] for part in ok(player.ops("parts/places"))["parts"]} == names[realm.name]

    names = {}
    each_realm(check, lambda realm: realm.name != "damaged parts")
    assert {"run", "party"} <= names["tower"]

    player = old.realms["damaged parts"].client(api)
    assert not ok(player.ops("parts"))["in_step"]
    ok(player.patch(put("/region2/visits", 1)))
    assert ok(player.ops("parts"))["in_step"] and "watermark_behind" in player.flags()


def test_the_export_has_every_old_save_and_copy(each_realm):
    def check(realm, player):
        answer = player.request("GET", "/api/me/export")
        tables = ok(answer)["tables"]
        [row] = [row for row in tables["saves"] if row["realm"] == realm.realm]
        assert (row["ver"], row["data"]) == (realm.ver, json.loads(realm.text))
        copies = {row["id"]: row["data"] for row in tables["save_history"] if row["realm"] == realm.realm}
        for number, text in realm.copies.items():
            assert copies[number] == json.loads(text)
        for text in (realm.text, *realm.copies.values()):
            assert b'"data":' + text in answer.content

    each_realm(check)


def test_erasure_leaves_only_its_own_record_and_spares_the_others(old, api, each_realm):
    untouched = [old.realms[name] for name in ("tower", "first of three", "reset", "opened only")]
    played = old.realms["eventful"]
    ok(played.client(api).patch(put("/later", 1)))
    tables = api.sql(
        "SELECT table_name FROM information_schema.columns"
        " WHERE column_name = 'account_id' AND table_schema = 'public'"
    )
    holding = " UNION ".join(f"SELECT '{name}' FROM {name} WHERE account_id = $1" for (name,) in tables)
    for realm in (*untouched, played):
        player = realm.client(api)
        ok(player.ops("delete", {"confirm": realm.account}))
        assert sorted(api.sql(holding, realm.account)) == [("deleted_accounts",), ("revocations",)]
        refused(player.request("GET", "/api/save"), 401, "unauthorized")
    erased = {realm.account for realm in (*untouched, played)}
    each_realm(lambda realm, player: realm.assert_save(player), lambda realm: realm.account not in erased)
