import json

import pytest

from grantlane.base.document.change import Change
from tests.support.documents import dump, edited, stored, upload

BAG = [{"uid": f"item-{n}"} for n in range(4000)]


def change(save, *operations):
    old = stored(upload(dump(save)))
    new = edited(old, *operations)
    return Change(new, old.root, new.root)


def found(changes):
    def value(each, side):
        return None if side is None else json.loads(each.document.text(side))

    return {each.path: (value(each, each.old), value(each, each.new)) for each in changes}


def members(side):
    return [json.loads(bytes(each)) for each in side]


@pytest.mark.usefixtures("either_size")
def test_at_names_what_changed_came_and_went():
    save = {"xp": {"mage": 1, "monk": 2, "thief": 3}, "pad": "x" * 60}
    root = change(save, ("replace", "/xp/mage", 5), ("remove", "/xp/monk"), ("add", "/xp/bard", 7))
    assert found(root.at(("xp", "*"))) == {
        ("xp", "mage"): (1, 5),
        ("xp", "monk"): (2, None),
        ("xp", "bard"): (None, 7),
    }
    assert found(root.at(("xp", "mage"))) == {("xp", "mage"): (1, 5)}
    for untouched in (("pad",), ("xp", "thief"), ("nowhere", "*"), ("xp", "mage", "*")):
        assert root.at(untouched) == []


@pytest.mark.usefixtures("either_size")
def test_values_vanish_with_their_container():
    root = change({"xp": ["x" * 60, 2]}, ("replace", "/xp", 0))
    assert found(root.at(("xp", "1"))) == {("xp", "1"): (2, None)}


def test_a_shift_changes_every_position_but_few_members():
    root = change({"bag": BAG}, ("remove", "/bag/0"))
    assert len(root.at(("bag", "*"))) == len(BAG)
    assert found(root.at(("bag", "3000"), ordered=False)) == {("bag", "3000"): (BAG[3000], BAG[3001])}
    assert 0 < len(root.at(("bag", "*"), ordered=False)) < len(BAG) // 4


def test_members_are_what_came_and_went_without_reading_other_parts():
    root = change({"bag": BAG}, ("remove", "/bag/0"), ("add", "/bag/-", {"uid": "new"}))
    for shared in {run.digest for run in root.old.runs()} & {run.digest for run in root.new.runs()}:
        del root.document.texts.known[shared]
    [bag] = root.at(("bag",))
    old, new = ({item["uid"] for item in members(side)} for side in bag.members())
    assert (old - new, new - old) == ({"item-0"}, {"new"})


@pytest.mark.parametrize("scalar", [None, 5, "[]"])
def test_a_scalar_is_no_container(scalar):
    [bag] = change({"bag": BAG[:2]}, ("replace", "/bag", scalar)).at(("bag",))
    old, new = bag.members()
    assert (members(old), new) == (BAG[:2], [])
