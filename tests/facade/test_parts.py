from random import Random

import pytest

from tests.facade.tables import assert_parts_equal_monolith, large_save, parts, sql
from tests.support.client import compact, noise, ok, put, refused


def row_versions(player):
    return dict(sql(player, "SELECT name, xmin::text FROM save_parts"))


@pytest.mark.parametrize("whole", [True, False])
def test_only_changed_parts_are_written(grouped, whole):
    player, data = grouped.player(), large_save()
    ok(player.save(data))
    before, base = row_versions(player), sql(player, "SELECT md5(base) FROM saves")

    data["run"]["hp"] = 2
    ok(player.save(data) if whole else player.patch(put("/run/hp", 2)))
    assert len(before) > 3
    assert [name for name, version in row_versions(player).items() if version != before[name]] == ["run"]
    assert sql(player, "SELECT md5(base) FROM saves") == base
    assert_parts_equal_monolith(player)


def test_the_watermark_moves_when_no_part_does(grouped):
    player = grouped.player()
    refused(grouped.ops("parts", account=player.account, realm="none"), 404, "not_found")
    for _ in range(2):
        ok(player.save({"run": 1, "party": [2]}))
    listed = parts(player)
    assert (listed["watermark"], listed["in_step"]) == ({"ver": 2, "generation": 1}, True)
    assert [(each["name"], each["ver"], each["bytes"]) for each in listed["parts"]] == [
        ("party", 1, len('"party":[2]')),
        ("run", 1, len('"run":1')),
    ]


def test_the_monolith_alone_yields_the_save(plain):
    player, data = plain.player(), large_save()
    ok(player.save(data))
    ok(player.patch(put("/run/hp", 2)))
    sql(player, "DELETE FROM save_parts")
    assert player.data() == data | {"run": {"hp": 2}}


def test_the_overlay_is_folded_in_over_many_saves(plain):
    player, data, dice = plain.player(), large_save(), Random(1)
    ok(player.save(data))
    bases = set()
    for turn in range(60):
        zone = f"zone{dice.randrange(45)}"
        if zone in data["world"] and turn % 5 == 0:
            del data["world"][zone]
            operations = [{"op": "remove", "path": f"/world/{zone}"}]
        else:
            data["world"][zone] = noise(f"turn{turn}", dice.randrange(10, 6000))
            operations = put(f"/world/{zone}", data["world"][zone])
        ok(player.patch(operations) if turn % 2 else player.save(data))
        assert player.text() == compact(data)
        listed = parts(player)
        assert listed["overlay_bytes"] < 65_000
        bases.add(listed["base_bytes"])
    assert 2 < len(bases) < 30
    assert_parts_equal_monolith(player)
    assert player.flags() == {}


def test_a_large_group_that_fell_idle_is_not_rewritten_for_ever(grouped):
    player = grouped.player()
    ok(player.save(large_save()))
    ok(player.patch(put("/party", [noise(1, 80_000)])))
    assert parts(player)["overlay_bytes"] > 40_000
    for hp in range(5):
        ok(player.patch(put("/run/hp", hp)))
    assert parts(player)["overlay_bytes"] < 1000
    assert_parts_equal_monolith(player)


def test_a_save_can_shrink_into_its_row_and_grow_again(plain):
    player = plain.player()
    for data, has_base in [(large_save(), True), ({}, False), ({"a": 1}, False), (large_save(), True)]:
        # What has grown may be carried in the overlay for a while.
        for _ in range(2):
            ok(player.save(data))
        assert bool(parts(player)["base_bytes"]) == has_base
        assert player.data() == data
        assert_parts_equal_monolith(player)


def test_many_small_groups_that_fell_idle_are_not_rewritten_for_ever(serve):
    names = [f"group{n}" for n in range(8)]
    player = serve("[save.parts]\n" + "\n".join(f'{name} = ["/{name}"]' for name in names)).player()
    ok(player.save(large_save()))
    ok(player.patch([put(f"/{name}", noise(name, 7000))[0] for name in names]))
    assert parts(player)["overlay_bytes"] > 25_000
    for hp in range(6):
        ok(player.patch(put("/run/hp", hp)))
    assert parts(player)["overlay_bytes"] < 5000
    assert_parts_equal_monolith(player)
