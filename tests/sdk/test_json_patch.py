"""The patches that the benchmark sends, applied by another implementation."""

import json

import jsonpatch
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.bench.json_patch import diff

# Long values make a patch worth more than a replacement, and few of them make repeats likely.
_LEAVES = st.sampled_from([None, True, 1, 1.0, 0, False, "a" * 200, "b" * 200])
_KEYS = st.sampled_from(["", "a", "b", "0", "~1", "a/b"])
_VALUES = st.recursive(_LEAVES, lambda inner: st.lists(inner) | st.dictionaries(_KEYS, inner), max_leaves=12)
_ROWS = st.lists(st.integers(0, 5).map(lambda n: {"n": n, "text": str(n) * 200}), max_size=12)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.tuples(_VALUES, _VALUES) | st.tuples(_ROWS, _ROWS), st.permutations("xyz"))
def test_a_patch_gives_the_very_text_of_the_new_state(values, order):
    old, new = (
        {key: value if key == "x" else key * 999 for key in keys}
        for value, keys in zip(values, ("xyz", order), strict=True)
    )
    old, new = json.loads(json.dumps([old, new]))
    assert json.dumps(jsonpatch.apply_patch(old, diff(old, new))) == json.dumps(new)


def test_changes_far_apart_in_a_long_array_are_one_operation_each():
    old = [{"uid": n} for n in range(20_000)]
    new = [{"uid": "first"}, *old[:9_000], *old[9_001:-1], {"uid": 19_999, "level": 2}]
    assert [each["op"] for each in diff(old, new)] == ["add", "remove", "add"]
