"""A bag that is cut into many parts is read only where it changed, and the counts must still be right."""

from collections import Counter
from random import Random

import pytest

from tests.core.inventory.games import ack, held, offered, roll_back, sell, tombs
from tests.support.client import ok

PADDING = "x" * 600


def found_in(data):
    heroes = list(data["party"].values()) if isinstance(data["party"], dict) else data["party"]
    return Counter(item["uid"] for hero in heroes for item in (hero, hero["weapon"]))


def hero(name):
    return {"uid": f"hero-{name}", "notes": PADDING, "weapon": {"uid": f"weapon-{name}"}}


@pytest.mark.parametrize("by_patch", [False, True])
@pytest.mark.parametrize("as_map", [False, True])
def test_the_table_follows_random_edits(under, as_map, by_patch):
    player, dice = under("mirror").player(), Random(1)
    party = {f"k{n}": hero(n) for n in range(150)} if as_map else [hero(n) for n in range(150)]
    data = {"party": party}
    ok(player.save(data))
    assert len(ok(player.ops("parts"))["parts"]) > 5

    def somewhere():
        return dice.choice(list(party) if as_map else range(len(party)))

    for step in range(12):
        operations = []
        for edit in range(3):
            place = somewhere()
            taken = party.pop(place)
            operations.append({"op": "remove", "path": f"/party/{place}"})
            choices = [taken, party[somewhere()], hero(f"{step}-{edit}"), taken | {"weapon": {"uid": "same"}}]
            for number, value in enumerate(dice.sample(choices, dice.randrange(3))):
                if as_map:
                    party[place := f"n{step}-{edit}-{number}"] = value
                else:
                    party.insert(place := somewhere(), value)
                operations.append({"op": "add", "path": f"/party/{place}", "value": value})
        ok(player.patch(operations) if by_patch else player.save(data))
        assert held(player) == found_in(data)


@pytest.mark.parametrize("by_patch", [False, True])
def test_each_fault_is_found_far_from_the_others(tracked, authority, by_patch):
    bag = [item | {"notes": PADDING} for item in tracked.gift(*["oak-club"] * 150)["items"]]
    ok(tracked.save({"bag": bag, **ack(1)}))
    twice, lost = bag[3], bag[70]

    if by_patch:
        copy = {"op": "copy", "from": "/bag/3", "path": "/bag/-"}
        forge = {"op": "add", "path": "/bag/110", "value": {"uid": "own"}}
        ok(tracked.patch([copy, forge, {"op": "remove", "path": "/bag/70"}]))
    else:
        ok(tracked.save({"bag": [*bag[:70], *bag[71:110], {"uid": "own"}, *bag[110:], twice], **ack(1)}))

    [(removes, items)] = offered(tracked)
    if authority == "server":
        assert (set(removes), set(items)) == ({twice["uid"], "own"}, {twice["uid"], lost["uid"]})
    else:
        assert (removes, items) == ([twice["uid"]], [twice["uid"]])
    assert tombs(tracked)[lost["uid"]] == "missing"


def test_rollback_takes_dead_items_out_of_many_parts(tracked):
    bag = [item | {"notes": PADDING} for item in tracked.gift(*["oak-club"] * 150)["items"]]
    ok(tracked.save({"bag": bag, **ack(1)}))
    ok(tracked.save({"bag": bag[1::2], **ack(1)}, consume=sell(*bag[::2])))

    assert roll_back(tracked, 1)["bag"] == bag[1::2]
    assert held(tracked) == {item["uid"]: 1 for item in bag[1::2]}
