"""Each SDK's edits, applied to bytes as the protocol says."""

import json
import zlib
from random import Random

import pytest

from grantlane_client._edits import edits_between
from tests.support.client import compact, noise
from tools.bench.browser_edits import load_differ

# Characters that share their first or last bytes, or one half of a surrogate pair.
ALPHABETS = ["a,", "éèǩ,", "😀😁🈀,a", '\ufeff€₭{}":,01', "😀😁"]

_IN_THE_PAGE = """(pairs) => JSON.stringify(JSON.parse(pairs).map(([old, next]) => {
  const edits = sdk.editsBetween(old, next);
  return [edits, sdk.edited(old, edits), sdk.crc32(next)];
}))"""


def applied(old, edits):
    pieces, at = [], 0
    for keep, drop, insert in zip(edits[::3], edits[1::3], edits[2::3], strict=True):
        assert keep >= 0 and drop >= 0 and at + keep + drop <= len(old)
        # These raise at a cut inside a character, and at a lone surrogate.
        old[at : at + keep].decode()
        pieces += old[at : at + keep], insert.encode()
        at += keep + drop
    return b"".join(pieces) + old[at:]


@pytest.fixture(params=["python", "js"])
def differ(request):
    """Gives the edits of each pair of texts, once it has checked them."""
    if request.param == "js":
        page = request.getfixturevalue("new_device")().new_page()
        load_differ(page)

    def in_the_page(pairs):
        results = json.loads(page.evaluate(_IN_THE_PAGE, json.dumps(pairs, default=bytes.decode)))
        assert [each[1:] for each in results] == [[new.decode(), zlib.crc32(new)] for _, new in pairs]
        return [each[0] for each in results]

    def find(*pairs):
        found = in_the_page(pairs) if request.param == "js" else [edits_between(*pair) for pair in pairs]
        for (old, new), edits in zip(pairs, found, strict=True):
            assert applied(old, edits) == new
        return found

    return find


def test_edits_give_the_new_text_whatever_changed(differ):
    dice, pairs = Random(11), []
    for longest in [3, 40, 300] * 500 + [20_000] * 10:
        alphabet = dice.choice(ALPHABETS)
        old = dice.choices(alphabet, k=dice.randrange(longest))
        new = old.copy()
        for _ in range(dice.randrange(8)):
            at, source = dice.randint(0, len(new)), dice.randint(0, len(old))
            novel, moved = dice.choices(alphabet, k=dice.randrange(6)), old[source : source + longest // 4]
            new[at : at + dice.choice([0, 1, 5, longest // 4])] = dice.choice([novel, novel, moved])
        pairs.append(("".join(old).encode(), "".join(new).encode()))
    for (old, new), edits in zip(pairs, differ(*pairs), strict=True):
        assert (edits == []) == (old == new)


def test_edits_that_are_a_few_bytes_apart_are_one(differ):
    near = b'{"gold":12,"xp":7}', b'{"gold":150,"xp":9}'
    far = b'{"gold":12,"experience":7}', b'{"gold":150,"experience":9}'
    assert differ(near, far) == [[9, 8, '50,"xp":9'], [9, 1, "50", 14, 1, "9"]]


def _real_changes():
    dice = Random(5)
    items = [{"uid": noise(n, 12), "id": "oak-club", "level": n % 7} for n in range(3000)]
    log = dice.choices(["the fire is dead", "a stranger arrives", "Zoë 🐉 wakes", "it is warm"], k=3000)
    grid = [[None] * 60 for _ in range(60)]
    levelled = [item | {"level": 1000 + n} if n % 100 == 0 else item for n, item in enumerate(items)]
    # The old value, the new one, and the most bytes of edits that it may take.
    return {
        "numbers change length": (items, levelled, 30 * 20),
        "items come and go": (items, [{"uid": "new"}, *items[:900], *items[901:2000], *items[2003:]], 150),
        "an item moves far": (items, [*items[:5], *items[6:2500], items[5], *items[2500:]], 150),
        "many items go": (items, items[:500] + items[1500:], 6000),
        "items shift and change": (items, levelled[3:], 30 * 20 + 100),
        "a log scrolls": (log[:-5], log[5:], 250),
        "a log in one string scrolls": (" ".join(log[:-5]), " ".join(log[5:]), 250),
        "a map is explored": (
            grid,
            [[True, *row[1:]] if n % 20 else row for n, row in enumerate(grid)],
            57 * 20,
        ),
    }


def test_real_changes_give_small_edits(differ):
    changes = _real_changes()
    pairs = [
        (compact({"tick": 9, "it": old, "gold": 5}), compact({"tick": 10, "it": new, "gold": 6}))
        for old, new, _ in changes.values()
    ]
    sizes = {name: len(compact(edits)) for name, edits in zip(changes, differ(*pairs), strict=True)}
    assert {name: size for name, size in sizes.items() if size > changes[name][2]} == {}


def test_a_text_that_changed_throughout_is_one_edit_that_spares_what_follows(differ):
    def save(seed):
        dice = Random(seed)
        return compact({"a": [dice.random() for _ in range(9000)], "same": noise(0, 50_000), "z": seed})

    [edits] = differ((save(1), save(2)))
    assert len(edits) == 6 and edits[3] > 50_000
