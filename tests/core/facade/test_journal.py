"""A save appends what changed, and replay stays within its bounds."""

from random import Random

import pytest

from grantlane.core.facade.folding import MAX_ENTRIES
from tests.core.facade.tables import assert_parts_equal_monolith, elsewhere, large_save, parts, sql, trips
from tests.support.client import compact, noise, ok, put


def journal(player):
    """The stored bytes of each version's delta and base."""
    rows = sql(player, "SELECT ver, octet_length(delta), octet_length(base) FROM save_journal")
    return {ver: (delta, base) for ver, delta, base in rows}


def test_the_three_ways_of_saving_each_append_one_small_delta(plain):
    old, new = large_save(), large_save()
    for zone in new["world"]:
        new["world"][zone] = "é" + new["world"][zone][1:]
    ways = [
        lambda player: player.save(new),
        lambda player: player.edit(old, new),
        lambda player: player.patch([put(f"/world/{zone}", text)[0] for zone, text in new["world"].items()]),
    ]
    for way in ways:
        player = plain.player()
        ok(player.save(old))
        assert trips(way(player)) == 1
        assert player.text() == compact(new)
        delta, base = journal(player)[2]
        assert delta < 2000 and base is None


def test_a_change_inside_one_huge_value_costs_what_changed(plain):
    player, text = plain.player(), noise(1, 3_000_000)
    ok(player.save({"blob": text}))
    changed = {"blob": "shifted" * 20_000 + text[:2_000_000] + "!" + text[2_000_000:]}
    ok(player.save(changed))
    assert journal(player)[2][0] < 2000
    assert player.text() == compact(changed)


def test_folds_come_within_the_bound_and_not_for_all_players_at_once(plain):
    folded_at = set()
    for _ in range(6):
        player = plain.player()
        for turn in range(MAX_ENTRIES + 2):
            ok(player.save({"turn": turn, "name": noise(1, 400)}))
        [_, fold, *_] = sorted(ver for ver, (_, base) in journal(player).items() if base)
        assert MAX_ENTRIES // 2 < fold <= MAX_ENTRIES + 2
        folded_at.add(fold)
    assert len(folded_at) > 2


def test_the_journal_is_folded_before_it_outweighs_the_save_twice(plain, serve):
    player, data, dice = plain.player(), large_save(), Random(1)
    cold = serve("", cache_mb=0)
    ok(player.save(data))
    largest = 0
    for turn in range(45):
        before, operations = compact(data), []
        for zone in dice.sample([f"zone{n}" for n in range(45)], 12):
            if zone in data["world"] and dice.random() < 0.1:
                del data["world"][zone]
                operations.append({"op": "remove", "path": f"/world/{zone}"})
            else:
                data["world"][zone] = noise(f"{turn}{zone}", dice.randrange(10, 6000))
                operations += put(f"/world/{zone}", data["world"][zone])
        player.api = dice.choice([plain, cold])
        ok(
            player.patch(operations)
            if turn % 3
            else player.edit(before, data)
            if turn % 2
            else player.save(data)
        )
        assert player.text() == compact(data)
        # An entry is weighed against the save as it was then, and this save shrinks as well as grows.
        held = parts(player)["journal_bytes"]
        largest = max(largest, len(compact(data))) if held else 0
        assert held <= 2.01 * largest
        assert_parts_equal_monolith(player)
    assert 2 < sum(bool(base) for _, base in journal(player).values()) < 15
    assert player.flags() == {}


@pytest.mark.parametrize("size", [3000, 100_000])
def test_a_save_that_changed_throughout_is_written_once(plain, serve, size):
    player = plain.player()
    ok(player.save({"sealed": noise(0, size)}))
    rows = sql(player, "SELECT xmin::text FROM save_parts")
    for turn in range(1, 6):
        assert trips(player.save({"sealed": noise(turn, size)})) == 1
    assert all(delta is None and base < 0.6 * size + 200 for delta, base in journal(player).values())
    assert sql(player, "SELECT xmin::text FROM save_parts") == rows
    ok(player.patch(put("/more", 1)))
    assert elsewhere(serve(""), player).data() == {"sealed": noise(5, size), "more": 1}
    assert_parts_equal_monolith(player)


def test_a_save_that_shrinks_by_half_is_no_longer_built_from_its_large_base(plain):
    player = plain.player()
    ok(player.save(large_save()))
    ok(player.patch([{"op": "remove", "path": "/world"}]))
    assert parts(player)["journal_entries"] == 0 and parts(player)["base_bytes"] < 1000
