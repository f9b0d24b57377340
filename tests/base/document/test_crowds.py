"""Containers with very many members are cut a stretch at a time, and come out as any other would."""

import json
import tracemalloc
from random import Random

import pytest

from grantlane.base.document import crowds, cut, nodes
from grantlane.base.document.change import Change
from grantlane.base.document.layout import mark, marks_of
from grantlane.base.document.patch import BadPatch
from grantlane.base.document.text import Malformed
from grantlane.base.document.upload import take_field
from tests.support.documents import dump, edited, stored, upload

AWKWARD = [0, -1.5, None, "", ",", '"', "\\", '\\"', "],[", "{", "é", "\ud800", [], {}, "x" * 70]


def awkward(dice, depth=0):
    kind = dice.randrange(3 if depth < 3 else 1) if depth else 2
    if kind == 0:
        return dice.choice(AWKWARD)
    members = [awkward(dice, depth + 1) for _ in range(dice.randrange(9))]
    keys = [f"{dice.choice(AWKWARD)}{n}" for n in range(len(members))]
    return members if kind == 1 else dict(zip(keys, members, strict=True))


@pytest.fixture
def all_crowds(monkeypatch, small_runs):
    monkeypatch.setattr(crowds, "_CROWD", 0)
    monkeypatch.setattr(cut, "_DENSE_MEMBERS", 3)


def test_a_crowd_comes_back_byte_for_byte_and_every_member_is_found(all_crowds):
    dice = Random(1)
    for _ in range(150):
        data = awkward(dice)
        document = stored(upload(dump(data)))
        assert document.text() == dump(data).encode()
        assert document.size == len(dump(data))
        for key, value in data.items():
            inner = (
                enumerate(value)
                if isinstance(value, list)
                else value.items()
                if isinstance(value, dict)
                else ()
            )
            for token, member in inner:
                assert json.loads(document.text(document.at((key, str(token))))) == member


@pytest.mark.parametrize("again", ['"a"', '"\\u0061"'])
@pytest.mark.parametrize("between", [0, 1, 30])
def test_a_key_that_repeats_in_another_stretch_keeps_both_and_means_the_last(all_crowds, again, between):
    members = ['"a":1', *(f'"k{n}":0' for n in range(between)), f"{again}:2", f'"pad":"{"x" * 60}"']
    text = '{"o":{%s}}' % ",".join(members)  # noqa: UP031
    document = stored(upload(text))
    assert (document.text(), document.text(document.at(("o", "a")))) == (text.encode(), b"2")


@pytest.mark.parametrize("body", [b"[0,0,", b'["a,b,c,d', b"[0,]]]],0,0,0]", b"{0,0,0,0,0}", b"[[[0,0,0,0]"])
def test_broken_text_is_named_as_such(monkeypatch, body):
    monkeypatch.setattr(crowds, "MAX_OPENED", 2)
    monkeypatch.setattr(nodes, "_STRETCH_BYTES", 2)
    with pytest.raises((Malformed, crowds.TooMany)):
        take_field(body, "data")


def test_marks_made_together_are_those_made_alone():
    keys = ["", "gold", "é", "\ud800"]
    assert marks_of(keys) == b"".join(map(mark, keys))


ZEROS = b'{"map":[%b0]}' % (b"0," * 1_500_000)


@pytest.fixture(scope="module")
def zeros():
    return stored(upload(ZEROS))


def test_cutting_a_crowd_takes_a_few_times_its_size_in_memory():
    tracemalloc.start()
    try:
        document = upload(ZEROS)
        assert tracemalloc.get_traced_memory()[1] < 10 * len(ZEROS)
    finally:
        tracemalloc.stop()
    assert document.text() == ZEROS


def test_a_patch_may_change_a_crowd_but_not_open_all_of_it(zeros):
    assert edited(zeros, ("replace", "/map/1500000", 7)).text() == ZEROS[:-3] + b"7]}"
    with pytest.raises(BadPatch, match="send the whole save"):
        edited(zeros, *(("replace", f"/map/{n}", 1) for n in range(0, 1_500_000, 10_000)))


def test_a_rule_may_name_one_member_of_a_crowd_but_not_list_them_all(zeros):
    change = Change(zeros, None, zeros.root, allowance=crowds.Allowance())
    assert [bytes(each.new) for each in change.at(("map", "1400000"))] == [b"0"]
    with pytest.raises(crowds.TooMany):
        change.at(("map", "*"))
    with pytest.raises(crowds.TooMany):
        change.at(("map",))[0].members()


def test_a_crowd_that_a_repeated_key_kept_whole_is_stored_and_never_opened():
    text = b'{"a":1,"a":2,' + ZEROS[1:]
    document = upload(text)
    assert document.text() == text
    with pytest.raises(crowds.TooMany):
        document.at(("map", "0"))


@pytest.mark.parametrize("operation", [("remove", "/a" * 201), ("copy", "/b", "/a" * 201)])
def test_a_pointer_deeper_than_any_save_is_refused_unparsed(operation):
    with pytest.raises(BadPatch, match="at most 200 steps"):
        edited(upload('{"a":1}'), operation)
