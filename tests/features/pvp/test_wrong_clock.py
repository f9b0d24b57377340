"""The database's clock ran 400 days ahead, and has been set right."""

import pytest

from grantlane.features.pvp.upkeep import JOB
from tests.features.pvp.steps import GAME, answer, ask, checked, join, matched, pass_time, play, poll, record
from tests.ops.backup.site import Site
from tests.support.client import key, ok, refused

BACK = -400 * 86400


def test_a_penalty_is_over_and_makes_the_next_no_longer(api, pair):
    dodger, _ = checked(*pair)
    answer(dodger, "cancel")
    pass_time(api, -300)
    refused(ask(dodger, "join", queue="duel", request_id=key()), 409, "penalised")
    pass_time(api, BACK)
    answer(checked(*pair)[0], "cancel")
    assert refused(ask(dodger, "join", queue="duel", request_id=key()), 409, "penalised")["retry_in"] <= 10


def test_a_ticket_lapses(api):
    player = api.player()
    join(player)
    pass_time(api, BACK)
    assert (poll(player), join(player)) == ("expired", "queued")


def test_a_ready_check_ends_with_no_penalty(api, pair):
    checked(*pair)
    pass_time(api, BACK)
    assert [poll(each) for each in pair] == ["expired"] * 2
    matched(*pair)


def test_a_match_is_abandoned_and_frees_its_players(api, pair):
    first, _ = matched(*pair)
    pass_time(api, BACK)
    assert ok(play(first))["settled"] == {"ending": "abandoned", "result": None, "rating_change": 0}
    assert record(first)["games"] == 0
    matched(*pair)


@pytest.mark.parametrize("begin", [checked, matched])
def test_the_sweep_clears_what_nobody_comes_back_for(api, pair, begin, tmp_path):
    begin(*pair)
    join(api.player(), "other")
    pass_time(api, BACK)
    Site(api, str(tmp_path), GAME).run_job(JOB)
    assert api.sql("SELECT FROM pvp_seats") == []
    assert api.sql("SELECT FROM pvp_tickets WHERE status NOT IN ('expired', 'done')") == []
