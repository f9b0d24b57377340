"""The docs' own examples, against a real `grantlane serve`."""

import os
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.docs.pages import blocks
from tests.support.client import Api, ok
from tests.support.server import running_server

WALK = "A drop survives a crash"


@pytest.fixture(scope="module")
def running():
    with running_server() as running:
        yield running


def shell(script, **variables):
    environment = {"PATH": os.environ["PATH"], **variables}
    done = subprocess.run(["sh", "-eu", "-c", script], env=environment, capture_output=True, timeout=120)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


def test_the_readme_walk_prints_what_it_says_each_time(running):
    [walk], [expected] = blocks("README.md", WALK, "sh"), blocks("README.md", WALK, "text")
    assert walk.count("127.0.0.1:8000") == 1
    # -I and -S leave Python nothing but its standard library.
    script = 'python3() { "$PYTHON" -I -S "$@"; }\n' + walk.replace(":8000", f":{running.port}")
    for _ in range(2):
        assert shell(script, PYTHON=sys.executable) == expected


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_support_tasks_do_what_they_say(running):
    with httpx.Client(base_url=running.url, trust_env=False, timeout=60) as http:
        player = Api(http, running.ops_key, None, None).player()
        ok(player.save({"maxFloor": 3}))
        script = "".join(blocks("OPS.md", "Helping a player", "sh"))
        printed = shell(script, URL=running.url, OPS_KEY=running.ops_key, ACCOUNT=player.account)
        assert '"code":' not in printed
        assert [version["why"] for version in player.history()] == ["reset", "rollback", "timed"]
        assert [(tomb["id"], tomb["reason"]) for tomb in player.inventory()["tombs"]] == [
            ("oak-club", "reset")
        ]
        assert player.wallet() == {"gold": 0}
        assert player.data() is None
