"""A write touches the parts that hold what changed, and few others."""

import pytest

from grantlane.base.document import cut
from tests.support.documents import changed_parts, dump, edited, stored, upload

BAG = [{"uid": f"item-{n}", "power": n} for n in range(4000)]
SAVE = {"gold": 1, "bag": BAG, "seen": {f"monster-{n}": n for n in range(3000)}}
NEW = {"uid": "new"}


@pytest.fixture(scope="module")
def old():
    return stored(upload(dump(SAVE)))


@pytest.mark.parametrize("by", ["patch", "upload"])
@pytest.mark.parametrize(
    ("operation", "holder", "members"),
    [
        (("replace", "/gold", 1000), ("gold",), {"gold": 1000}),
        (("replace", "/bag/2000", NEW), ("bag", "2000"), {"bag": [*BAG[:2000], NEW, *BAG[2001:]]}),
        (("add", "/bag/-", NEW), ("bag", "3999"), {"bag": [*BAG, NEW]}),
        (("remove", "/bag/0"), ("bag", "0"), {"bag": BAG[1:]}),
    ],
    ids=["scalar", "member", "append", "front"],
)
def test_one_change_writes_one_part(old, by, operation, holder, members):
    expected = dump(SAVE | members)
    new = edited(stored(old), operation) if by == "patch" else upload(expected, stored(old))
    assert new.text().decode() == expected
    assert len(old.parts()) > 10
    changed = changed_parts(old, new)
    assert len(changed) == 1
    # An upload may leave a full last run as it is, and start another.
    assert changed == old.parts_at(holder) or (by, operation[0]) == ("upload", "add")


def test_a_group_keeps_its_paths_in_one_part():
    groups = {"hot": [("gold",), ("xp",)]}
    old = stored(upload(dump(SAVE | {"xp": 1}), groups=groups))
    new = edited(old, ("replace", "/gold", 2), ("replace", "/xp", 2), groups=groups)
    assert changed_parts(old, new) == {"hot"}


def test_a_list_that_grows_a_little_at_a_time_is_cut():
    document = upload('{"log":[]}')
    for n in range(150):
        document = edited(document, ("add", "/log/-", f"{n:500}"))
    assert max(run.size for run in document.root.runs()) <= 2 * cut.RUN_BYTES


def test_a_long_key_stays_out_of_the_layout():
    save = dump({"k" * 5000: BAG})
    document = upload(save)
    assert [path for _, path, _ in document.root.places()] == [()]
    assert document.text().decode() == save


def test_empty_containers_under_wildcards_do_not_swell_the_layout():
    groups = {"deep": [("*", "*", "x")]}
    members = {f"k{n}": [[]] * 60 for n in range(60)}
    additions = [("add", f"/{key}", value) for key, value in members.items()]
    for document in (upload(dump(members), groups=groups), edited(upload("{}"), *additions, groups=groups)):
        assert document.root.leaves() <= cut.MAX_RUNS
        assert document.text().decode() == dump(members)
