import tomllib
from random import Random

import pytest

from tools.bench.tower_save import TowerSave, items_needed


@pytest.fixture
def advised(run, folder):
    """The advice as TOML and as text. Whatever it is, `check` has to accept it, and on the same saves."""

    def advised(*files):
        ran = run("advise", *files)
        assert ran.status == 0
        checked = run("check", folder(ran.out), *(f"--save={file}" for file in files))
        assert checked.status == 0, checked
        assert "repeated:" not in checked.out
        return tomllib.loads(ran.out), ran

    return advised


def test_trimps(advised, sample):
    toml, ran = advised(sample("trimps-1"), sample("trimps-2"))
    assert toml["inventory"] == {
        "authority": "mirror",
        "uid": "id",
        "bags": ["/global/heirloomsExtra", "/global/heirloomsCarried"],
        "slots": ["/global/CoreEquipped", "/global/ShieldEquipped", "/global/StaffEquipped"],
    }
    records = ("highestLevelCleared", "highestRadonLevelCleared", "totalPortals", "totalRadPortals")
    assert toml["save"]["grow_only"] == [f"/global/{name}" for name in records]
    assert "parts" not in toml["save"]
    assert "Two saves show a single step" in ran.out


def test_antimatter_leaves_out_the_saved_sets_of_glyphs(advised, sample):
    toml, ran = advised(sample("antimatter-1"))
    assert toml["inventory"]["bags"] == ["/reality/glyphs/inventory", "/reality/glyphs/active"]
    assert toml["save"] == {"grow_only": ["/records/totalAntimatter", "/records/totalTimePlayed"]}
    assert "ids repeat" in ran.line("Left out", "/reality/glyphs/sets/*/glyphs")


def test_pokerogue_has_no_items(advised, sample):
    toml, ran = advised(sample("pokerogue-1"))
    assert "inventory" not in toml
    assert ran.line("/dexData/*").endswith("71% 1,082 members")


def test_tower(advised, save):
    row = {"id": "oak-club", "name": "Oak Club", "lane": "weapon", "tier": 1, "grade": "common"}
    tower = TowerSave(Random(1), [row | {"uid": f"u{n}"} for n in range(items_needed(1))], 3, 1)
    files = []
    for _ in range(4):
        files.append(save(tower.text()))
        tower.battle()
    toml, ran = advised(*files)
    assert toml["inventory"]["bags"] == ["/bag", "/souls", "/party"]
    assert toml["inventory"]["slots"] == ["/party/*/weapon"]
    assert toml["save"]["grow_only"] == ["/maxFloor", "/playerXp", "/classXp/*"]
    assert ran.line("/party/* ").endswith("3 of 3 4 members, up to 4 changed at once")


@pytest.mark.parametrize(("size", "parts"), [(7000, {"hot": [f"/hot{n}" for n in range(8)]}), (1500, None)])
def test_scattered_changes_get_a_part_only_if_that_spares_the_folds_much(advised, save, size, parts):
    dice = Random(1)
    cold = [dice.randbytes(size).hex() for _ in range(8)]
    files = [
        save({key: value for n in range(8) for key, value in ((f"cold{n}", cold[n]), (f"hot{n}", step))})
        for step in range(3)
    ]
    assert advised(*files)[0]["save"].get("parts") == parts


def test_only_records_are_proposed_as_grow_only(advised, save):
    def state(step):
        rising = {
            "gold": 5,
            "totalGold": 5,
            "savedAt": 1,
            "highestLevelReached": 1_700_000_000,
            "totalKills": 3,
        }
        return {key: value + step for key, value in rising.items()} | {"highestWave": 9 - step}

    toml, ran = advised(save(state(0)), save(state(1)))
    assert toml["save"]["grow_only"] == ["/totalKills"]
    assert "/gold" in ran.line("Currencies")
    assert "/highestLevelReached" in ran.line("Clocks")


@pytest.mark.parametrize(
    ("data", "bags"),
    [
        ({"bag": [{"id": "club"}, {"id": "club"}]}, None),
        ({"quests": [{"id": 1}, {"id": 2}]}, None),
        ({"bag": [{"uid": 1}, {"uid": 2}], "seen": [{"uid": 2}]}, ["/bag"]),
        ({"items": {"a": {"uid": "a"}, "b": {"uid": "b"}}}, ["/items"]),
        ({'a/b~"\\\n😀': [{"uid": 1}]}, ['/a~1b~0"\\\n😀']),
        ({"*": [{"uid": 1}], "": [{"uid": 2}], "\ud800": [{"uid": 3}], "k" * 1000: [{"uid": 4}]}, None),
        ({}, None),
    ],
)
def test_what_counts_as_a_bag(advised, save, data, bags):
    assert advised(save(data))[0].get("inventory", {}).get("bags") == bags


def test_saves_of_two_games_get_a_warning(run, save):
    assert "same game?" in run("advise", save({"a": 1}), save({"b": 1})).out
