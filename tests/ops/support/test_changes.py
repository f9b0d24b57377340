"""Which saves changed one value?"""

from itertools import pairwise
from random import Random

import pytest

from grantlane.ops.support import readings
from tests.ops.support.timelines import bases, damage, play, prune, spelled, write
from tests.support.client import compact, noise, ok, refused

POINTERS = ["/rare", "/often", "/world/zone7", "/world", "/list/2", "/a~1b/~0", "/never", "/often/deeper", ""]


def pages(player, pointer, **query):
    found = [ok(player.ops("changes", pointer=pointer, **query))]
    while cursor := found[-1]["next"]:
        found.append(ok(player.ops("changes", pointer=pointer, cursor=cursor, **query)))
    return found


def changes(player, pointer, **query):
    return [
        (each["since"] and each["since"]["ver"], each["ver"], each["exact"], each["before"], each["after"])
        for page in pages(player, pointer, **query)
        for each in page["changes"]
    ]


def text_at(save, pointer):
    for token in pointer.split("/")[1:]:
        members = dict(enumerate(save)) if isinstance(save, list) else save if isinstance(save, dict) else {}
        members = {str(name): value for name, value in members.items()}
        if (token := token.replace("~1", "/").replace("~0", "~")) not in members:
            return None
        save = members[token]
    return compact(save).decode()


def expected(saves, pointer):
    """From the saves that can be read, by `ver`."""
    texts = [(0, None)] * (1 in saves) + [(ver, text_at(save, pointer)) for ver, save in saves.items()]

    def cut(text):
        return text if text is None or len(text) <= 400 else text[:400] + "..."

    return [
        (old or None, new, old + 1 == new, cut(before), cut(after))
        for (old, before), (new, after) in pairwise(texts)
        if before != after
    ][::-1]


def long_game(api):
    """Saves of many parts, over several bases."""
    player, dice, saves = api.player(), Random(3), {}
    save = {"world": {f"zone{n}": noise(n, 1500) for n in range(30)}, "list": []}
    for turn in range(90):
        zones = {f"zone{n}": noise(f"{turn}-{n}", 1500) for n in dice.sample(range(34), 8)}
        world = {name: text for name, text in (save["world"] | zones).items() if dice.random() > 0.02}
        save = save | {"world": world, "often": dice.choice([1, 1.0, None, {"deeper": turn}])}
        if dice.random() < 0.2:
            save |= {"rare": turn, "list": dice.sample(range(9), dice.randrange(5)), "a/b": {"~": turn % 2}}
        ok(player.save(save))
        saves[player.ver] = save
    assert 3 < len(bases(player)) < 15
    return player, saves


def test_every_change_is_found_once_however_the_pages_and_bases_fall(plain, monkeypatch):
    player, saves = long_game(plain)
    for pointer in POINTERS:
        assert changes(player, pointer, limit=1000) == expected(saves, pointer), pointer
    assert changes(player, "/often", limit=1) == expected(saves, "/often")
    for most in (1, 7):
        monkeypatch.setattr(readings, "MOST_VERSIONS", most)
        monkeypatch.setattr(readings, "WORK_BYTES", 7_000_000)
        assert changes(player, "/rare") == expected(saves, "/rare")
        assert [page["reached"]["ver"] for page in pages(player, "/never")][:2] == [91 - most, 91 - 2 * most]
    assert player.flags() == {}


def test_a_change_in_a_damaged_stretch_is_only_bracketed(plain, monkeypatch):
    player, saves = long_game(plain)
    _, second, third, fourth, *_ = bases(player)
    for first_bad, next_base in ((1, second), (third + 2, fourth)):
        damage(player, first_bad)
        saves = {ver: save for ver, save in saves.items() if not first_bad <= ver < next_base}
    assert [each[:2] for each in expected(saves, "/world") if not each[2]] == [(third + 1, fourth)]
    for most in (1000, 3):
        monkeypatch.setattr(readings, "MOST_VERSIONS", most)
        for pointer in ("/world", "/rare"):
            assert changes(player, pointer) == expected(saves, pointer)
        assert sum(page["damaged"] for page in pages(player, "/never")) == 90 - len(saves)
    assert player.flags().keys() == {"save_damaged"}


def test_a_row_that_is_missing_before_a_base_is_not_taken_for_no_change(plain):
    player = plain.player()
    play(player, *({"n": n, "rest": noise(turn, 3000)} for turn, n in enumerate([1, 2, 2])))
    assert bases(player) == [1, 2, 3]
    plain.sql("DELETE FROM save_journal WHERE account_id = $1 AND ver = 2", player.account)
    assert changes(player, "/n") == [(1, 3, False, "1", "2"), (None, 1, True, None, "1")]


def test_a_page_is_bounded_by_the_bytes_of_its_versions(plain, monkeypatch):
    player = plain.player()
    play(player, *({"n": n, "rest": noise(1, 5000)} for n in range(5)))
    monkeypatch.setattr(readings, "WORK_BYTES", 10_000)
    assert [page["reached"]["ver"] for page in pages(player, "/never")] == [4, 2, 1]


def test_values_keep_their_spelling_and_a_reset_takes_them_away(plain):
    player = plain.player()
    assert pages(player, "/a") == [
        {"changes": [], "reached": None, "value": None, "damaged": 0, "next": None}
    ]
    times = play(player, b'{"b":0}', b'{"\\u0061":1.50}', b'{"a":1.50}', b'{"a":"\\ud83d\\/"}')
    ok(write(player, "reset"))
    [page] = pages(player, "/a")
    assert [(each["ver"], each["kind"], each["after"], each["saved_at"]) for each in page["changes"]] == [
        (5, "went", None, spelled(plain.clock.now)),
        (4, "changed", '"\\ud83d\\/"', spelled(times[3])),
        (2, "came", "1.50", spelled(times[1])),
    ]
    assert page["reached"] == {"id": None, "ver": 1, "saved_at": spelled(times[0])}


def test_past_the_journal_the_copies_bracket_a_change(serve, own_database_url):
    api = serve("", url=own_database_url)
    player = api.player()
    play(player, *({"a": [{"n": n}]} for n in range(1, 7)))
    refused(player.save({"a": [{"n": "refused"}]}, base_ver=2), 409, "version_conflict")
    for ver in (4, 3):
        ok(write(player, "pin", ver=ver))
    cursor = ok(player.ops("changes", pointer="/a/0/n", limit=1))["next"]
    prune(api)
    found = [
        (4, 6, False, "4", "6"),
        (3, 4, True, "3", "4"),
        (1, 3, False, "1", "3"),
        (None, 1, True, None, "1"),
    ]
    assert changes(player, "/a/0/n") == changes(player, "/a/0/n", limit=1) == found
    [page] = pages(player, "/a/0/n")
    assert (page["reached"]["id"], page["value"]) == (1, "1")
    assert (
        "start again"
        in refused(player.ops("changes", pointer="/a", cursor=cursor), 404, "not_found")["detail"]
    )


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"pointer": "gold"},
        {"pointer": "/~2"},
        {"pointer": "/" + "a" * 1000},
        {"pointer": "/a", "cursor": "7"},
        {"pointer": "/a", "cursor": "1-" + "9" * 19},
        {"pointer": "/a", "limit": 0},
    ],
)
def test_a_bad_question_is_refused(player, query):
    refused(player.ops("changes", **query), 400, "bad_request")
