"""`edits` on the wire."""

import json
import zlib
from random import Random

import pytest

from grantlane.base.document.edits import MAX_EDITS
from tests.core.facade.tables import sql
from tests.support.client import compact, key, noise, ok, put, refused

OLD = '{"gold":12,"xp":7,"name":"Zoë"}'.encode()


@pytest.fixture
def player(plain):
    player = plain.player()
    ok(player.save(OLD))
    return player


def test_triples_keep_drop_and_insert_bytes(player):
    new = '{"gold":150,"xp":9,"name":"Zoë 🐈"}'.encode()
    assert ok(player.edits([8, 2, "150", 6, 1, "9", 13, 0, " 🐈"], zlib.crc32(new)))["bytes"] == len(new)
    assert player.text() == new


def test_no_edits_are_a_save_of_the_same_text(player):
    assert ok(player.edits([], zlib.crc32(OLD)))["ver"] == 2
    assert player.text() == OLD


def test_spellings_and_lone_surrogates_come_back_and_white_space_does_not(player):
    ok(player.edit(OLD, rb'{"gold":1.50E+2, "xp":-0,"n\u0061me":"\ud83d\/"}'))
    assert player.text() == rb'{"gold":1.50E+2,"xp":-0,"n\u0061me":"\ud83d\/"}'


@pytest.mark.parametrize(
    ("edits", "result", "cause"),
    [
        ([8, 2, "13"], OLD, "crc32"),
        ([len(OLD) + 1, 0, ""], OLD, "reach byte"),
        ([8, len(OLD), "1}"], OLD[:8] + b"1}", "reach byte"),
        ([2**53, 0, ""], OLD, "reach byte"),
        (b'[%b,0,""]' % (b"9" * 4300), OLD, "triples"),
        ([29, 1, ""], OLD[:29] + OLD[30:], "character in two"),
        ([29, 0, ""], OLD, "character in two"),
        ([8, 2, "1x"], OLD.replace(b"12", b"1x"), "no valid save"),
        ([0, len(OLD), "[]"], b"[]", "JSON object"),
        ([0, len(OLD), ""], b"", "no valid save"),
        ([len(OLD), 0, "{}"], OLD + b"{}", "no valid save"),
        ([len(OLD), 0, ',"data":{}'], OLD + b',"data":{}', "no valid save"),
        ([26, 0, r"\u12"], OLD[:26] + rb"\u12" + OLD[26:], "no valid save"),
        ([26, 0, "\n"], OLD[:26] + b"\n" + OLD[26:], "no valid save"),
        (rb'[26,0,"\ud83d"]', OLD, "surrogate"),
        ([8, 2], OLD, "triples"),
        ([8, "2", "1"], OLD, "triples"),
        ([8, 2, 1], OLD, "triples"),
        ([8, -1, ""], OLD, "triples"),
        ([8.5, 0, ""], OLD, "triples"),
        ([True, 0, ""], OLD, "triples"),
        ([[8, 2, "12"]], OLD, "triples"),
    ],
)
def test_a_bad_edit_names_its_cause_and_changes_nothing(player, edits, result, cause):
    assert cause in refused(player.edits(edits, zlib.crc32(result)), 422, "bad_patch")["detail"]
    assert (player.text(), player.get("/api/save")["ver"]) == (OLD, 1)
    ok(player.edit(OLD, b"{}"))


def test_the_most_edits_apply_and_one_more_is_refused(player):
    ok(player.edits([0, 0, ""] * MAX_EDITS, zlib.crc32(OLD)))
    refused(player.edits([0, 0, ""] * (MAX_EDITS + 1), zlib.crc32(OLD)), 422, "bad_patch")


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"edits": []}, "crc32"),
        ({"edits": [], "crc32": -1}, "crc32"),
        ({"edits": [], "crc32": 2**32}, "crc32"),
        ({"edits": {}, "crc32": 0}, "edits"),
        ({"edits": [], "crc32": 0, "patch": []}, "both"),
        ({"crc32": 0}, "`patch` or `edits`"),
    ],
)
def test_a_body_of_the_wrong_shape_is_a_bad_request(player, fields, named):
    body = {"epoch": player.epoch, "base_ver": 1, "write_id": key()} | fields
    assert named in refused(player.request("PATCH", "/api/save", body), 400, "bad_request")["detail"]


def test_a_realm_with_no_save_cannot_be_edited(plain):
    refused(plain.player().edits([0, 0, "{}"], zlib.crc32(b"{}")), 422, "bad_patch")


def test_a_repeat_gets_the_first_answer_and_other_content_does_not(player):
    first = ok(player.edit(OLD, b'{"a":1}', write_id="w"))
    assert ok(player.edit(OLD, b'{"a":1}', write_id="w", base_ver=1)) == first | {"replayed": True}
    refused(player.edit(OLD, b'{"a":2}', write_id="w", base_ver=1), 422, "key_reused")
    refused(player.patch(put("/a", 1), write_id="w", base_ver=1), 422, "key_reused")


def test_the_size_limit_is_on_the_result(serve):
    player = serve("[limits]\nsave_bytes = 100").player()
    ok(player.save(OLD))
    refused(player.edit(OLD, {"a": "x" * 93}), 413, "too_large")
    ok(player.edit(OLD, {"a": "x" * 92}))


GAME = """
[save]
grow_only = ["/hero/xp", "/floors/*"]
summary = ["/hero/xp", "/hero/name"]
name = "/hero/name"
[inventory]
authority = "mirror"
bags = ["/bag"]
slots = ["/hero/weapon"]
[boards.xp]
kind = "best"
path = "/hero/xp"
"""


def played(dice, save, last_seq):
    """The save after a few things that a player or a faulty game might do."""
    save = json.loads(compact(save))
    hero, bag = save["hero"], save["bag"]
    for _ in range(dice.randint(1, 3)):
        place = dice.randrange(len(bag))
        match dice.randrange(11):
            case 0:
                hero["xp"] += dice.choice([1, 900, 10**6, -1])
            case 1:
                save["floors"][dice.randrange(3000)] += dice.choice([5, 5, -1])
            case 2:
                bag.insert(place, {"uid": f"new{dice.random()}", "id": "rusty-sword"})
            case 3:
                del bag[place : place + dice.choice([1, 1, 60])]
            case 4:
                bag.append(bag[place])
            case 5:
                hero["weapon"], bag[place] = bag[place], hero["weapon"]
            case 6:
                save["grantAck"] = dice.choice(
                    [{"through": dice.randint(0, last_seq + 1)}, {"also": [2]}, "?"]
                )
            case 7:
                bag[place] = bag[place] | {"uid": f"renamed{dice.random()}"}
            case 8:
                hero["name"] = dice.choice(["Zoë", "🐈", 'a "b"', "Ash"])
            case 9:
                save = dict(dice.sample(list(save.items()), len(save)))
            case 10:
                bag[place] = bag[place] | {"note": noise(place, dice.randrange(300))}
    return save


def all_that_is_known(player):
    def rows(columns, table):
        return sorted(sql(player, f"SELECT {columns} FROM {table}"))

    return {
        "text": player.text(),
        "items": rows("uid, copies, state", "items"),
        "scores": rows("board, value", "board_entries"),
        "pending": [(each["seq"], each["source"], each["removes"]) for each in player.pending()],
        "history": [(each["ver"], each["summary"]) for each in player.history() if each["why"] != "refused"],
        "flags": player.flags().keys(),
    }


@pytest.mark.parametrize("seed", range(2))
def test_every_check_sees_an_edit_as_it_sees_the_whole_upload(serve, seed):
    api, dice = serve(GAME), Random(seed)
    uploader, editor = api.player(), api.player()
    bag = [{"uid": f"item{n}", "id": "rusty-sword", "note": noise(n, 40)} for n in range(500)]
    save = {"hero": {"xp": 1, "name": "Ash", "weapon": bag.pop()}, "bag": bag, "floors": [10**5] * 3000}
    for each in (uploader, editor):
        for _ in range(3):
            each.gift(currency={"gold": 1})
        ok(each.save(save))
    codes = set()
    for _ in range(45):
        api.clock.advance(minutes=4)
        new = played(dice, save, 3)
        whole, edited = uploader.save(new).json(), editor.edit(save, new).json()
        whole.pop("yours", None)
        for answer in (whole, edited):
            answer.get("current", {}).pop("write_id", None)
        assert edited == whole
        assert all_that_is_known(editor) == all_that_is_known(uploader)
        codes.add(whole.get("code"))
        save = save if "code" in whole else new
    assert codes == {None, "regression", "bad_ack"}
