import subprocess
import sys
from datetime import datetime, timedelta

import pytest

from tests.bench.climb import SAVES, TRACE
from tests.docs.pages import ROOT
from tools.bench.traces.file import Trace, Unmeasurable
from tools.bench.traces.replay import Replay, walk_for
from tools.bench.traces.site import Cost
from tools.bench.traces.walk import Walk
from tools.bench.traces.ways import JsonPatch


def bench(*arguments):
    command = [sys.executable, "-m", "tools.bench", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=180)


def test_a_guarded_game_is_played_forward_for_days_on_the_injected_clock(guarded):
    async def work(site, fleet):
        walk = await walk_for(site, fleet, TRACE, 30)
        assert walk.forward_only
        replay, cost = Replay(site, fleet, JsonPatch(TRACE), walk, 3600, width=2), Cost()
        await replay.begin(3, lead_in=6)
        assert sorted(player.ver for player in replay.players) == [1, 3, 5]
        began = fleet.clock()
        await replay.play(50, cost)
        assert cost.requests == 150 and cost.wal > 0

        async def check(player, http):
            saved_at = (await http.send("GET", "/api/save")).json()["saved_at"]
            assert datetime.fromisoformat(saved_at) == began + timedelta(hours=50)

        await replay.each(replay.players, check)
        await replay.require_intact(fleet.servers[0])
        replay.players[-1].position += 1
        with pytest.raises(RuntimeError, match="is not the client's"):
            await replay.require_intact(fleet.servers[0])

    guarded(work)


def test_a_save_that_the_game_refuses_is_named_by_its_line(guarded):
    falling = Trace("fall", [SAVES[1], SAVES[2], SAVES[0]], [1, 2, 4])
    with pytest.raises(Unmeasurable, match=r"fall: line 4, .* /xp may only grow"):
        guarded(lambda site, fleet: walk_for(site, fleet, falling, 30))


def test_a_trace_that_trips_no_guard_is_played_both_ways(guarded):
    level = Trace("level", [b'{"xp":1,"a":1}', b'{"xp":1,"a":2}'], [1, 2])
    assert guarded(lambda site, fleet: walk_for(site, fleet, level, 30)) == Walk(2)


@pytest.mark.long
def test_the_command_measures_a_trace_beside_jsonb(tmp_path):
    (tmp_path / "climb.jsonl").write_bytes(b"\n".join(SAVES))
    done = bench("--trace", tmp_path / "climb.jsonl", "--ways", "tenfold", "--players", 2, "--saves", 10)
    assert done.returncode == 0, done.stderr
    rows = [line.split(" | ") for line in done.stdout.splitlines() if line.startswith("| climb, ")]
    assert [row[1] for row in rows[:3]] == ["`jsonb`", "edits", "edits, untouched data tenfold"]
    assert int(rows[1][4]) < 400 < len(SAVES[0]) < int(rows[0][4].replace(",", ""))


def test_the_command_refuses_bad_input_in_a_line(tmp_path):
    (tmp_path / "bad").write_text("{}\nnope\n")
    done = bench("--trace", tmp_path / "bad")
    assert done.returncode == 1 and "line 2 is not JSON" in done.stderr and done.stderr.count("\n") == 1
    assert "--every needs --trace" in bench("--every", 5).stderr
