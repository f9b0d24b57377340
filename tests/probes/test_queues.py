import subprocess
import sys

import pytest

from tests.docs.pages import ROOT
from tools.season import season


@pytest.mark.long
def test_200_players_across_two_servers():
    command = [sys.executable, "-m", "tools.queue_probe", "--rounds", "1"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0 and "queues 8/8" in done.stdout, done.stdout + done.stderr


def test_a_short_season_finds_the_order_and_farming_wins_more_often():
    report = season(30, 0.25, seed=1, days=10)
    assert report.correlation > 0.9 and report.farming_wins > 0.1
