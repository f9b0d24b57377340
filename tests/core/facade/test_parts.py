import pytest

from grantlane.core.facade.folding import MAX_ENTRIES
from tests.core.facade.tables import (
    GATED,
    assert_parts_equal_monolith,
    elsewhere,
    large_save,
    parts,
    sql,
    trips,
)
from tests.support.client import noise, ok, put, refused


def row_versions(player):
    return dict(sql(player, "SELECT name, xmin::text FROM save_parts"))


def test_a_part_is_written_only_at_a_fold_and_only_if_it_changed(grouped):
    player = grouped.player()
    ok(player.save(large_save()))
    before = row_versions(player)
    ok(player.patch(put("/party/0", "gone")))
    while row_versions(player) == before:
        assert player.ver <= MAX_ENTRIES + 1
        ok(player.patch(put("/run/hp", player.ver)))

    assert player.ver > MAX_ENTRIES // 2 and len(before) > 6
    rewritten = {name for name, version in row_versions(player).items() if version != before[name]}
    assert rewritten == {"run", "party", "/layout"}
    listed = {each["name"]: each["ver"] for each in parts(player)["parts"]}
    assert (listed.pop("run"), listed.pop("party"), set(listed.values())) == (player.ver, 2, {1})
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


@pytest.mark.parametrize(("padding", "needed"), [(0, 1), (400_000, 2)], ids=["small", "large"])
def test_one_part_is_had_at_the_last_version_without_the_base_or_the_other_parts(serve, padding, needed):
    player = serve(GATED).player()
    ok(player.save(large_save() | {"padding": noise(1, padding)}))
    cold = elsewhere(serve(GATED, cache_mb=0), player)
    sql(player, "UPDATE save_journal SET base = 'unreadable'")
    player.api.sql("DELETE FROM save_parts WHERE account_id = $1 AND name LIKE '~%'", player.account)
    for hp, is_locked in ((4, True), (5, False)):
        ok(player.patch(put("/run/hp", hp)))
        answer = cold.request("GET", "/api/rewards")
        assert ok(answer)["rewards"]["deep"]["locked"] == is_locked
        assert trips(answer) == needed + 1
    assert player.flags() == {}


def test_a_save_can_shrink_to_nothing_and_grow_again(plain):
    player = plain.player()
    for data in (large_save(), {}, {"a": 1}, large_save()):
        ok(player.save(data))
        assert player.data() == data
        assert_parts_equal_monolith(player)
