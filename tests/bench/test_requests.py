import json
import lzma
from random import Random

from tools.bench.tower_save import TowerSave, items_needed
from tools.bench.traces.crowd import weighted
from tools.bench.traces.file import Trace
from tools.bench.traces.padding import Padding
from tools.bench.traces.report import saves_tables
from tools.bench.traces.site import Cost
from tools.bench.traces.walk import Walk
from tools.bench.traces.ways import Edits, Jsonb, JsonPatch, TenfoldEdits


def trace_of(*saves):
    return Trace("t", list(saves), list(range(1, len(saves) + 1)))


def test_a_walk_steps_only_between_neighbours():
    assert [Walk(4).index(position) for position in range(-2, 9)] == [2, 1, 0, 1, 2, 3, 2, 1, 0, 1, 2]
    assert not any(map(Walk(4).is_forced, range(20)))


def test_a_forward_walk_forces_only_the_step_back_to_the_start():
    walk = Walk(3, forward_only=True)
    assert [walk.index(position) for position in range(1, 7)] == [1, 2, 0, 1, 2, 0]
    assert list(filter(walk.is_forced, range(1, 7))) == [3, 6]


def test_padding_is_nine_times_the_save_and_compresses_no_better():
    item = {"uid": "u", "id": "club", "name": 'a "é"\n', "lane": "weapon", "tier": 1e300, "grade": None}
    save = TowerSave(Random(0), [item] * items_needed(1), 0, 1).text()
    padded = Padding(save).around(save)
    assert 10 <= len(padded) / len(save) < 10.01
    assert len(lzma.compress(padded, preset=1)) > 9 * len(lzma.compress(save, preset=1))
    assert json.loads(save).items() <= json.loads(padded).items()
    assert len(json.loads(Padding(b'{"\\u00e9":true}').around(b"{}"))) == 9


def test_a_patch_keeps_the_spelling_of_numbers():
    rest = b',"rest":"%b"}' % (b"x" * 200)
    new = b'{"a":[1e-7,1.50,-0,1E400,2]' + rest
    way = JsonPatch(trace_of(b'{"a":0' + rest, new))
    assert way.text(1) == new
    assert (
        way.content(0, 1).fields == b'"patch":[{"op":"replace","path":"/a","value":[1e-7,1.50,-0,1E400,2]}]'
    )


def test_a_change_that_is_no_smaller_than_the_save_goes_whole():
    content = Edits(trace_of(b'{"a":1}', b'{"b":2}')).content(0, 1)
    assert (content.method, content.fields) == ("POST", b'"data":{"b":2}')


def test_the_baseline_is_spared_only_the_escapes_that_jsonb_refuses():
    way = Jsonb(trace_of(rb'{"a":"\u0000 \uD800 \udc00 \ud83d\ude00 \\u0000"}'))
    assert way.text(0) == rb'{"a":"\ufffd \ufffd \ufffd \ud83d\ude00 \\u0000"}'


def test_ratios_are_of_totals_and_their_mean_is_geometric():
    def ways(seconds):
        return {
            Jsonb.title: Cost(10, seconds / 2, seconds / 2, 9000, 500, 10),
            Edits.title: Cost(20, 1.5, 0.5, 2000, 100, 30),
            TenfoldEdits.title: Cost(20, 2, 1, 4000, 100, 30),
        }

    printed = saves_tables({"one": ways(2), "two": ways(8)})
    assert "| one | edits | 100.00 (75.00 + 25.00) | 100 | 5 | 1.50 | 2.0x | 9.0x | 10.0x |" in printed
    assert "\n| edits | 4.0x | 9.0x | 10.0x |" in printed
    assert "| Geometric mean | 1.50x | 2.00x |" in printed


def test_a_checkpoint_cycle_is_one_first_save_and_the_rest_later_ones():
    first, later = Cost(5, wal_bytes=5 * 9100), Cost(10, wal_bytes=10 * 100)
    assert weighted(first, later, 10).wal == 1000
    assert weighted(first, Cost(), 1).wal == 9100
