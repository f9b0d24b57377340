import copy
import json
from random import Random

import jsonpatch
import jsonpointer
from msgspec import Raw

from grantlane.base.document import patch
from grantlane.config.model import InventoryRules
from grantlane.core.inventory.item_paths import may_move_items
from grantlane.core.inventory.scan import census
from tests.support.documents import upload

RULES = InventoryRules(
    "server", bags=(("bag",), ("teams", "0", "pack")), slots=(("*", "*", "weapon"), ("hands", "1"))
)
SAVE = {
    "bag": [{"uid": "a", "xp": 1, "tags": [1, 2]}, {"xp": 2}],
    "party": [{"weapon": {"uid": "b"}, "xp": 1}, {"xp": 2}],
    "teams": [{"pack": {"k": {"uid": "c"}}}, {"pack": [{"uid": "d"}]}],
    "hands": [{"uid": "e"}, {"uid": "f"}],
    "run": {"hp": 1},
}


def pointers(value, above=""):
    if isinstance(value, dict | list):
        yield from (f"{above}/{token}" for token in ("uid", "weapon", "new", "-"))
        for token, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield f"{above}/{token}"
            yield from pointers(member, f"{above}/{token}")


def items_in(save):
    return census(upload(json.dumps(save)), RULES).delta


def test_a_patch_that_is_said_to_move_no_item_moves_none():
    dice, paths, cleared = Random(1), list(pointers(SAVE)), 0
    for _ in range(4000):
        operation = {
            "op": dice.choice(["add", "remove", "replace", "move", "copy"]),
            "path": dice.choice(paths),
            "from": dice.choice(paths),
            "value": dice.choice([1, {"uid": "z"}, {"weapon": {"uid": "z"}}, [{"uid": "z"}]]),
        }
        if may_move_items(map(patch.spelled_out, patch.parse(Raw(json.dumps([operation]).encode()))), RULES):
            continue
        try:
            after = jsonpatch.apply_patch(copy.deepcopy(SAVE), [operation])
        except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException, TypeError):
            continue
        cleared += 1
        assert items_in(after) == items_in(SAVE), operation
    assert cleared > 100
