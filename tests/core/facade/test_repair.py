"""The monolith is the authority, whatever became of the parts."""

import pytest

from tests.core.facade.tables import GATED, assert_parts_equal_monolith, large_save, parts, sql
from tests.support.client import compact, ok, put

WATERMARK_HARMS = [
    "UPDATE save_parts_mark SET ver = ver - 1",
    "UPDATE save_parts_mark SET generation = generation + 1",
    "DELETE FROM save_parts_mark",
]
PART_HARMS = [
    "UPDATE save_parts SET frame = 'not zstd'",
    "UPDATE save_parts SET frame = substring(frame for 40)",
    "UPDATE save_parts p SET frame = (SELECT frame FROM save_parts o WHERE o.account_id = $1 AND name = 'run')",
    "DELETE FROM save_parts",
]


@pytest.fixture
def player(grouped):
    player = grouped.player()
    ok(player.save(large_save()))
    return player


def changed():
    data = large_save()
    data["world"]["zone7"] = "burnt"
    return data


@pytest.mark.parametrize("harm", WATERMARK_HARMS)
@pytest.mark.parametrize("door", ["read", "save", "patch"])
def test_a_watermark_out_of_step_rebuilds_every_part(player, harm, door):
    sql(player, harm)
    sql(player, PART_HARMS[0])
    assert not parts(player)["in_step"]
    if door == "read":
        assert player.data() == large_save()
    else:
        ok(player.save(changed()) if door == "save" else player.patch(put("/world/zone7", "burnt")))
        assert player.text() == compact(changed())
    assert_parts_equal_monolith(player)
    assert player.flags() == {"watermark_behind": 1}


@pytest.mark.parametrize("harm", PART_HARMS)
def test_a_harmed_part_is_never_believed(serve, harm):
    player = serve(GATED, cache_mb=0).player()
    ok(player.save(large_save() | {"run": {"hp": 5}}))
    ok(player.patch(put("/run/hp", 6)))
    sql(player, harm)
    assert not player.get("/api/rewards")["rewards"]["deep"]["locked"]
    assert_parts_equal_monolith(player)
    assert player.flags() == {"part_damaged": 1}
