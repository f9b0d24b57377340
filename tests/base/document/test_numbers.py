from itertools import combinations

import pytest
from msgspec import Raw

from grantlane.base.document.numbers import number_in, parse
from grantlane.base.document.patch import BadPatch
from tests.support.documents import patched, upload

RISING = [
    "-Infinity", "-1.3e+159599211876", "-10", "-9.5", "-1e-400", "0", "1e-159599211876", "0.1",
    "0.10000000000000000001", "9007199254740992", "9007199254740993", "1e309", "9" * 5000,
    "1" + "0" * 5000, "1" + "0" * 4999 + "1", "1.3e+159599211876", "1.31e+159599211876",
    "1.2e+159599211877", "1e" + "9" * 4000, "Infinity",
]  # fmt: skip


def test_numbers_are_ordered_exactly():
    for low, high in combinations(map(parse, RISING), 2):
        assert low < high
        assert not high < low


@pytest.mark.parametrize(
    ("one", "other"),
    [("0", "-0.0e9"), ("100", "1E+2"), ("0.50", ".5"), ("007", "+7."), ("Infinity", "+Infinity")],
)
def test_spellings_of_one_number_are_equal(one, other):
    assert parse(one) == parse(other) is not None
    assert not parse(one) < parse(other)


@pytest.mark.parametrize(
    "text", ["", ".", "-", "e5", "1e", "NaN", "inf", " 1", "1\n", "1_0", "0x1", "\u0663"]
)
def test_other_text_is_no_number(text):
    assert parse(text) is None


def test_long_text_that_is_no_number():
    assert parse("1" * 1_000_000 + "x") is None
    assert parse("1e" + "9" * 5000) is None


def test_a_value_is_a_number_bare_or_in_a_string():
    document = upload(r'{"bare":1.3e+159599211876,"quoted":"1.3e\u002b159599211876"}')
    assert (
        number_in(document.at(("bare",))) == number_in(document.at(("quoted",))) == parse("13e159599211875")
    )
    for other in (None, document.root, Raw(b"true"), Raw(b"null"), Raw(b"[1]"), Raw(b'"many"')):
        assert number_in(other) is None


def check(held, value):
    patched(upload(f'{{"a":{held}}}'), f'[{{"op":"test","path":"/a","value":{value}}}]')


@pytest.mark.parametrize(
    ("held", "value"), [("1", "1.0"), ("1e999", "10e998"), ('{"x":[0],"y":"a"}', r'{"y":"\u0061","x":[-0]}')]
)
def test_the_test_operation_ignores_spelling(held, value):
    check(held, value)


@pytest.mark.parametrize(
    ("held", "value"),
    [
        ("1", "true"),
        ("0", "false"),
        ("1", '"1"'),
        ("1e999", "1e998"),
        ("9007199254740993", "9007199254740992"),
    ],
)
def test_the_test_operation_is_exact(held, value):
    with pytest.raises(BadPatch, match="different"):
        check(held, value)
