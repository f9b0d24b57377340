from pathlib import Path

import pytest

from grantlane.testing import Problem, running


@pytest.fixture(scope="module")
def server():
    with running(Path(__file__).parent) as server:
        yield server


def test_a_wish_costs_gold_and_brings_an_item(server):
    player = server.player(save={"level": 2}, currency={"gold": 150})
    result = player.call("wish", gold=100)
    assert result["answer"] == "ring"
    assert [item["id"] for item in player.grants()[-1]["items"]] == ["ring"]
    assert player.wallet() == {"gold": 50}


def test_the_well_opens_at_level_2(server):
    player = server.player(save={"level": 1}, currency={"gold": 5})
    with pytest.raises(Problem, match="level 2"):
        player.call("wish", gold=1)


def test_there_are_three_wishes_a_day_and_they_are_forgotten_after_a_week(server):
    player = server.player(save={"level": 2}, currency={"gold": 5})
    for _ in range(3):
        player.call("wish", gold=1)
    with pytest.raises(Problem, match="dry"):
        player.call("wish", gold=1)
    assert player.wallet() == {"gold": 2}

    server.advance(days=1)
    server.run_jobs()
    well = player.ask("well")
    assert (well["left"], len(well["found"])) == (3, 3)

    server.advance(days=7)
    server.run_jobs()
    assert player.ask("well") == {"left": 3, "found": []}


def test_a_frog_spits_a_coin(server):
    player = server.player()
    assert player.battle("frog")["credited"]
    assert player.wallet() == {"gold": 1}
