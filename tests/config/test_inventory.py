import json

import pytest


def inventory(**keys):
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    return "\n".join(["[inventory]", 'authority = "server"', *lines])


@pytest.mark.parametrize(
    ("bags", "slots", "said"),
    [
        (["/bag"], ["/bag/*"], 'slots: "/bag/*" overlaps the bag "/bag"'),
        (["/bag"], ["/bag/0"], 'slots: "/bag/0" overlaps the bag "/bag"'),
        (["/party/*/bag"], ["/*/0/bag/hand"], 'slots: "/*/0/bag/hand" overlaps the bag "/party/*/bag"'),
        (["/chests/*", "/chests/gold"], [], 'bags: "/chests/gold" overlaps the bag "/chests/*"'),
        (["/a/x", "/a/y", "/a/*"], [], 'bags: "/a/*" overlaps the bag "/a/x"'),
        ([], ["/party/*/weapon", "/party/0/*"], 'slots: "/party/0/*" overlaps the slot "/party/*/weapon"'),
    ],
)
def test_paths_that_reach_one_item_twice(mistakes, bags, slots, said):
    assert mistakes(inventory(bags=bags, slots=slots)) == [
        f"game.toml: inventory.{said}, so an item there would count twice"
    ]


@pytest.mark.parametrize(
    ("bags", "slots"),
    [
        (["/party"], ["/party/*/weapon"]),
        (["/bag", "/bag/*/gems"], []),
        (["/hero/bag"], ["/hero"]),
        ([], ["/party/*/weapon", "/party/*/armor"]),
    ],
)
def test_items_may_sit_inside_or_beside_other_items(load, bags, slots):
    rules = load(inventory(bags=bags, slots=slots)).inventory
    assert (len(rules.bags), len(rules.slots)) == (len(bags), len(slots))


@pytest.mark.parametrize("uid", ["id", "_id", "item.uid:v-2", "x" * 64])
def test_a_uid_is_a_name(load, uid):
    assert load(inventory(bags=["/bag"], uid=uid)).inventory.uid == uid


@pytest.mark.parametrize("uid", ["", "a b", "/uid", 'a"b', "a\\b", "uid\n", "é", "x" * 65, 3])
def test_a_uid_that_is_no_name(mistakes, uid):
    [line] = mistakes(inventory(bags=["/bag"], uid=uid))
    assert line.startswith("game.toml: inventory.uid: must be a quoted name of 1 to 64 characters")
