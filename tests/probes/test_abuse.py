"""The benchmark of an abusive account runs, and each abuse reaches the server. Its times are not judged."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tools.bench.abuser import ABUSES


@pytest.mark.long
def test_honest_players_are_answered_beside_each_abuse():
    done = subprocess.run(
        [sys.executable, "-m", "tools.bench", "--only", "abuse", "--players", "5", "--abuse-seconds", "2"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    for name in (*ABUSES, "All of these at once"):
        assert re.search(rf"^\| {name} \| 10 \| .* sent [1-9]", done.stdout, re.MULTILINE), done.stdout
    # Else the abuser's requests are malformed, and cost the server nothing.
    assert not re.search("unauthorized|bad_request", done.stdout), done.stdout
    assert "times the quiet one" in done.stdout
