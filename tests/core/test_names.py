import sys
import unicodedata
from random import Random

import pytest

from grantlane.core.names import clean

BLANKS = "\u200d\u200c\u3164\u2800\u115f\u1160\uffa0\u034f\u17b4\u180b\ufe0f\u2065\ufffc\U0001d159\U000e0100"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
REAL = {
    "accents": "Zoë Nguye\u0302\u0303n",
    "Persian, with a non-joiner": "علی\u200cپور",
    "Malayalam, ending in a joiner": "അവന്\u200d",
    "Sinhala": "ශ්\u200dරී",
    "Mongolian, with a vowel separator": "ᠬᠠᠷ\u180eᠠ",
    "Japanese, with a variant": "葛\U000e0100城",
    "Korean": "김민준 ㅋㅋ",
    "halves of Hangul syllables": "\u1100\u1160\u115f\u1161",
    "Arabic, with a number sign": "\u0600٢٣",
    "Braille": "⠁⠙⠁\u2800⠇",
    "a family": "👩🏽\u200d👩\u200d👧",
    "a heart on fire": "❤\ufe0f\u200d🔥",
    "a keycap": "1\ufe0f\u20e3",
    "flags": f"🇧🇷{SCOTLAND}",
    "an emoji newer than Python": "\U0001fae9",
}


@pytest.mark.parametrize("name", REAL.values(), ids=REAL)
def test_a_real_name_stays_as_it_is(name):
    assert clean(name) == name


def test_no_mix_of_invisible_characters_is_a_name():
    signs = ("ARABIC", "SYRIAC", "KAITHI")  # these format characters are drawn
    unseen = [
        each
        for each in map(chr, range(sys.maxunicode + 1))
        if unicodedata.category(each) in ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp")
        and not unicodedata.name(each, "").startswith(signs)
    ]
    assert [each for each in [*unseen, *BLANKS, "\u061c"] if clean(each * 3)] == []
    dice = Random(1)
    assert {clean("".join(dice.choices(BLANKS + " ", k=5))) for _ in range(2000)} == {None}


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("\u3164" * 40 + "Ada\u2800", "Ada"),
        ("Ada\u3164\u3164L \u200d \u200b", "Ada L"),
        ("\u200dA\u2060da\U000e0067", "Ada"),
    ],
)
def test_padding_goes(given, shown):
    assert clean(given) == shown
