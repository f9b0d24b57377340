"""A patch cannot ask for work, or an answer, out of proportion to its size."""

import json

import pytest

from grantlane.base.document import patch
from grantlane.base.document.cut import MAX_RUNS
from grantlane.base.document.model import Document
from grantlane.base.document.patch import BadPatch, PatchTooLarge
from tests.support.documents import dump, edited, stored, upload


def test_doubling_the_save_sixty_times_is_refused():
    with pytest.raises(PatchTooLarge):
        edited(upload('{"a":"0123456789"}'), *[("copy", f"/c{n}", "") for n in range(60)])


def test_the_most_operations_apply_and_one_more_is_refused():
    operations = [("add", "/a/-", 0)] * patch.MAX_OPERATIONS
    assert edited(upload('{"a":[]}'), *operations).size == len('{"a":[]}') + 2 * len(operations) - 1
    with pytest.raises(BadPatch, match="at most"):
        edited(upload('{"a":[]}'), *operations, operations[0])


@pytest.mark.parametrize("shift", [("remove", "/a/0"), ("add", "/a/0", 0), ("move", "/a/-", "/a/0")])
def test_shifting_a_long_array_over_and_over_is_refused(shift):
    with pytest.raises(BadPatch, match="send the whole save"):
        edited(upload("{}"), ("add", "/a", [0] * 40_000), *[shift] * 2000, limit=100_000)


def test_a_stored_array_can_be_emptied_from_the_front():
    document = upload(dump({"a": list(range(10_000))}))
    assert edited(document, *[("remove", "/a/0")] * 10_000, limit=100_000).text() == b'{"a":[]}'


def test_opening_one_value_over_and_over_is_refused():
    turn = [("replace", "/a/0", 1), ("move", "/b", "/a"), ("move", "/a", "/b")]
    with pytest.raises(BadPatch, match="send the whole save"):
        edited(upload(dump({"a": [0] * 10_000})), *turn * 100, limit=100_000)


@pytest.mark.parametrize("distinct", [1, 3000])
def test_new_keys_do_not_each_search_a_large_object(monkeypatch, distinct):
    members = {f"k{n}": n for n in range(5000)}
    document = stored(upload(dump(members)))
    searches, holders = [], Document.holders
    monkeypatch.setattr(Document, "holders", lambda *given: searches.append(1) or holders(*given))
    paths = [f"/new{n % distinct}" for n in range(3000)]
    churn = [each for path in paths for each in (("add", path, 0), ("remove", path))]
    new = edited(document, *churn, ("replace", "/k2500", None))
    assert json.loads(new.text()) == members | {"k2500": None}
    assert len(searches) <= min(distinct + 1, MAX_RUNS)


@pytest.mark.parametrize(
    "operation",
    [
        ("x" * 100_000, "/a"),
        ("remove", "/" + "x" * 100_000),
        ("remove", "/a/" + "9" * 100_000),
        ("remove", "/\ud83d"),
    ],
    ids=["op", "key", "index", "surrogate"],
)
def test_a_refusal_is_short_and_can_be_sent(operation):
    with pytest.raises(BadPatch) as caught:
        edited(upload('{"a":[]}'), operation)
    assert len(str(caught.value).encode()) < 300
