"""The arithmetic, with no server."""

import math
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from random import Random

import pytest
from msgspec import Raw

from grantlane.base.heat import EPOCH, Decay
from grantlane.config import periods
from grantlane.config.model import Season
from grantlane.features.boards import scores


@pytest.mark.parametrize("ascending", [True, False])
def test_keys_sort_as_their_scores_do(ascending):
    dice = Random(7)
    exponents = [0, 1, -1, 308, 309, -400, 9 * 10**15, -9 * 10**15]
    texts = [
        f"{dice.randint(-(10**33), 10**33) // 10 ** dice.randint(0, 33)}e{dice.choice(exponents)}"
        for _ in range(2000)
    ]
    values = [scores.read(Raw(text.encode())) for text in [*texts, "0", "-0", "1", "1.0", "10e-1"]]
    by_key = sorted(values, key=lambda value: scores.sortable(value, ascending=ascending))
    assert by_key == sorted(values, reverse=not ascending)
    assert len({scores.sortable(value, ascending=ascending) for value in values}) == len(set(values))


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("1200", "1200"),
        ("-0.0", "0"),
        ("0.10", "0.1"),
        ("9007199254740993", "9007199254740993"),
        ("1e21", "1e+21"),
        ('"1.50e400"', "1.5e+400"),
        ("1e-7", "1e-7"),
    ],
)
def test_spelling(text, spelled):
    assert scores.spell(scores.read(Raw(text.encode()))) == spelled


@pytest.mark.parametrize(
    "text", ['"Infinity"', '"NaN"', '""', "null", "true", "[1]", '"1e99999999999999999"', "1" * 1001]
)
def test_what_is_no_score(text):
    assert scores.read(Raw(text.encode())) is None


@pytest.mark.parametrize("years", [0, 20])
@pytest.mark.parametrize("half_life", [0.01, 3])
def test_heat_equals_the_direct_sum_in_value_and_order(years, half_life):
    dice, decay, start = Random(years), Decay(half_life), EPOCH + timedelta(days=365.25 * years)
    now = start + timedelta(days=10 * half_life)
    keys, sums = [], []
    for _ in range(40):
        facts = [
            (dice.uniform(0.1, 1000), start + timedelta(days=dice.uniform(0, 10 * half_life)))
            for _ in range(20)
        ]
        key = None
        for amount, at in facts:
            key = decay.add(key, Decimal(amount), at)
        keys.append(key)
        sums.append(
            math.fsum(amount * 0.5 ** ((now - at) / timedelta(days=half_life)) for amount, at in facts)
        )
    assert [float(decay.value(key, now)) for key in keys] == pytest.approx(sums, rel=1e-9)
    assert sorted(range(40), key=keys.__getitem__) == sorted(range(40), key=sums.__getitem__)


def test_heat_holds_amounts_past_a_float_beside_small_ones():
    decay = Decay(3)
    key = decay.add(decay.add(None, Decimal(1), EPOCH), Decimal("1e9000000000000000"), EPOCH)
    assert decay.value(key, EPOCH + timedelta(days=3)) == Decimal("5e8999999999999999")


@pytest.mark.parametrize(
    ("span", "first", "end"),
    [
        ("day", (2, 29), (3, 1)),
        ("week", (2, 28), (3, 6)),
        ("month", (2, 1), (3, 1)),
        ("season", (2, 20), (3, 1)),
    ],
)
def test_periods_around_a_leap_day(span, first, end):
    season, day = Season(date(2028, 3, 11), 10), date(2028, 2, 29)
    assert periods.first_day(span, season, day) == date(2028, *first)
    assert periods.end(span, season, day) == datetime(2028, *end, tzinfo=UTC)
