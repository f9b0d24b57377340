"""A scenario that is wrong, or whose rule is broken, must fail."""

import math
import re

import pytest

from tests.sdk.driver import QUIRKS
from tests.sdk.scenarios.reading import FOLDER, VERBS, scenarios_in
from tests.sdk.scenarios.subjects import ROUTES, SUBJECTS
from tests.sdk.scenarios.values import TESTS, mismatch


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        ({"a": 1}, {"a": 1.0, "b": 2}, {"a": True}),
        ({"a": None}, {"a": None}, {}),
        ({"a": "$absent"}, {}, {"a": None}),
        ({}, {}, {"a": 1}),
        ([{"a": 1}], [{"a": 1, "b": 2}], [{"a": 1}, {"a": 1}]),
        (math.nan, math.nan, None),
        ({1, 2}, {2, 1}, [1, 2]),
        ({"$exactly": {"a": 1}}, {"a": 1}, {"a": 1, "b": 2}),
        ({"a": {"$not": None}}, {"a": 0}, {}),
        ({"$has": [1, 2]}, [2, 3, 1], [1]),
        ({"$lacks": [1, 2]}, [3], [2]),
        ({"$count": 1, "$has": [1]}, [1], [1, 1]),
        ({"$keys": ["b", "a"]}, {"b": 1, "a": 1}, {"a": 1, "b": 1}),
        ({"$at_most": 2}, 2, 3),
        ({"$parsed": {"a": 1}}, '{"a":1}', {"a": 1}),
    ],
)
def test_a_pattern_tells_good_from_bad(pattern, good, bad):
    assert mismatch(pattern, good) is None and mismatch(pattern, bad)


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        ("setle", "there is no step"),
        ("expect: {stat: 1}", "Invalid enum value"),
        ("{call: save, give: 1}", "has no field"),
        ("{expect: {state: 1, state: 2}}", "a key is repeated"),
        ("start: {quirks: {get: odd}}", "Invalid enum value"),
    ],
)
def test_a_word_outside_the_vocabulary_is_refused(step, complaint):
    with pytest.raises(ValueError, match=complaint):
        scenarios_in(f"- {{rule: Any, steps: [{step}]}}", "any.yaml")


def test_the_readme_has_every_word():
    spans = re.findall(r"`([^`\n]+)`", (FOLDER / "README.md").read_text())
    ways = [way for each in QUIRKS.values() for way in each]
    words = {*VERBS, *SUBJECTS, *ROUTES, *TESTS, *QUIRKS, *ways}
    assert words - set(re.findall(r"\$?\w+", " ".join(spans))) == set()
