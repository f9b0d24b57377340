"""Python's values that JSON cannot hold, and its ways to spell a time."""

import json
import math
import time
from collections import Counter, deque
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from email.utils import formatdate

import pytest

from grantlane_client import tagged
from grantlane_client._json.differences import alike, equal
from grantlane_client._rules.telling import telling_differences
from tests.python_client.steps import owner_of, playing, run

KEPT = [
    math.inf,
    -math.inf,
    math.nan,
    {1, 2},
    frozenset({(1, "a")}),
    {1: "one", None: 2, (3, 4): [5]},
    b"\0\xff",
    Decimal("1.10"),
    date(2030, 1, 7),
    datetime(2030, 1, 7, 12, tzinfo=UTC),
    datetime(2030, 1, 7, 12, 0, 0, 5),
    datetime(2030, 1, 7, tzinfo=timezone(timedelta(hours=2))),
]


@dataclass
class Pet:
    name: str


def through_json(value):
    return tagged["decode"](json.loads(json.dumps(tagged["encode"](value), allow_nan=False)))


@run
async def test_each_is_refused_by_its_path_and_the_last_good_save_stands(api):
    loop, deep = [], []
    loop.append(loop)
    for _ in range(2000):
        deep = [deep]
    async with playing(api) as game:
        owner = await owner_of(game, api)
        cases = [(each, "") for each in (*KEPT, 10**5000, 1j, Pet("Rex"), deque([1]), print)]
        for value, within in [*cases, (loop, "/0"), (deep, "/0" * 198)]:
            game.state |= {"xp": 5, "a/b": [value]}
            status = await game.lane.save()
            assert (status.state, status.code, status.path) == ("refused", "unsavable", "/a~1b/0" + within)
            assert json.loads(game.lane.refused_save())["tagged"]["xp"] == 5
        assert (owner.data()["xp"], game.codes()) == (0, ["unsavable"])

        game.state["a/b"] = [(1, 2), Counter("a"), 10**400, "\ud83d\0"]
        assert ((await game.lane.save()).state, game.lane.refused_save()) == ("saved", None)
        assert owner.data()["a/b"] == [[1, 2], {"a": 1}, 10**400, "\ud83d\0"]


@run
async def test_tagged_brings_each_back_and_leaves_a_games_own_class_refused(api, tmp_path):
    values = [*KEPT, (1, [2]), "+Infinity", {"$type": "Set", "value": []}]
    async with playing(api, tmp_path / "game.db", **tagged) as game:
        game.state |= {"odd": values, "huge": -(10**5000)}
        assert (await game.lane.save()).state == "saved"
        owner = await owner_of(game, api)
    async with playing(api, tmp_path / "game.db", **tagged) as game:
        assert repr(game.state["odd"]) == repr(values) and game.state["huge"] + 10**5000 == 0
        game.state["pet"] = Pet("Rex")
        assert (await game.lane.save()).path == "/pet"
        assert json.loads(game.lane.refused_save())["tagged"]["pet"] == {"name": "Rex"}
    assert "unsavable" in [each["why"] for each in owner.history()]


@pytest.mark.parametrize(
    "saved",
    [
        {"$type": "Map", "value": [["a", 1]]},
        {"$type": "Set", "value": [{"a": 1}]},
        {"$type": "Float32Array", "value": [1.5, "+Infinity"]},
        {"$type": "Date", "value": 1_900_000_000_123},
        {"$type": "Date", "value": {"$type": "Number", "value": "NaN"}},
    ],
)
def test_what_the_javascript_sdk_tagged_is_saved_again_as_it_was(saved):
    assert tagged["encode"](tagged["decode"](saved)) == saved


def test_a_set_is_spelled_in_one_order():
    assert tagged["encode"]({"b", 10, "a", 9})["value"] == [9, 10, "a", "b"]
    assert through_json({True, 2.5}) == {True, 2.5}


def test_a_time_that_get_stamps_is_not_play_however_python_spells_it():
    now = datetime.now()
    stamps = [
        time.time(),
        time.time_ns(),
        int(time.time() * 1000),
        str(time.time()),
        time.ctime(),
        formatdate(),
    ]
    for stamp in [*stamps, str(now), now.isoformat(), datetime.now(UTC).isoformat()]:
        assert alike({"at": stamp}, {"at": 0}, time.time())
        assert not alike({"at": stamp}, {"at": 0}, time.time() + 60)
    for other in (10**400, "1:23", "nan", True, None):
        assert not alike({"at": other}, {"at": 0}, time.time())


def test_true_is_not_one_and_huge_numbers_are_ranked():
    assert equal({"a": [1.0], "b": 2}, {"b": 2, "a": [1]}) and not equal({"a": [True]}, {"a": [1]})
    mine, theirs = {"a": 10**400, "b": 10**400, "c": None}, {"a": 2 * 10**400, "b": 2.5}
    assert telling_differences(mine, theirs, ("grantAck",), time.time())[::2] == [
        {"path": "/b", "mine": 10**400, "theirs": 2.5},
        {"path": "/c", "mine": None},
    ]
