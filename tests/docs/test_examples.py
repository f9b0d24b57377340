"""The docs' own examples, against a real `grantlane serve`."""

import os
import shutil
import subprocess
import sys

import httpx
import pytest

from grantlane.cli import main
from tests.docs.pages import ROOT, blocks
from tests.support.client import Api, ok
from tests.support.server import running_server, wait_for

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
    [walk], [expected] = (blocks("docs/explanation/grant-lane.md", WALK, kind) for kind in ("sh", "text"))
    assert walk.count("127.0.0.1:8000") == 1
    # -I and -S leave Python nothing but its standard library.
    script = 'python3() { "$PYTHON" -I -S "$@"; }\n' + walk.replace(":8000", f":{running.port}")
    for _ in range(2):
        assert shell(script, PYTHON=sys.executable) == expected


def test_the_python_clients_bot_prints_what_it_says(running, tmp_path):
    [bot], [expected] = (
        blocks("docs/reference/python-client.md", "Example", kind) for kind in ("python", "text")
    )
    (tmp_path / "bot.py").write_text(bot.replace("http://localhost:8000", running.url))
    assert shell('cd "$FOLDER"; "$PYTHON" bot.py', FOLDER=str(tmp_path), PYTHON=sys.executable) == expected


@pytest.mark.long
def test_the_support_tasks_do_what_they_say(running, tmp_path):
    with httpx.Client(base_url=running.url, trust_env=False, timeout=60) as http:
        player = Api(http, running.ops_key, None, None).player()
        [sword] = player.gift("oak-club")["items"]
        ok(player.save({"heroName": "Ash", "bag": [sword], "grantAck": {"through": 1}}))
        # The client drops it, and then each of the three corrections.
        for seq in range(1, 5):
            ok(player.save({"heroName": "Ash", "bag": [], "grantAck": {"through": seq}}))
        script = """
            cd "$FOLDER"
            grantlane() {
                case $2 in rollback|restore|reset|broadcast) set -- "$@" --yes;; esac
                "$PYTHON" -m grantlane.cli "$@" --url "$URL"
            }
        """ + "".join(blocks("OPS.md", "Helping a player", "sh"))
        where = {"FOLDER": str(tmp_path), "PYTHON": sys.executable, "URL": running.url}
        printed = shell(
            script, **where, GRANTLANE_OPS_KEY=running.ops_key, ACCOUNT=player.account, SWORD=sword["uid"]
        )
        assert player.account in printed.splitlines()[2]
        history = player.history()
        assert [version["why"] for version in history[:3]] == ["reset", "restore", "rollback"]
        assert history[-1]["pin"] == "ticket 102"
        assert [tomb["reason"] for tomb in player.inventory()["tombs"]] == ["reset", "reset"]
        assert player.data() is None
        assert [grant["gid"] for grant in wait_for(player.pending, "the broadcast")] == ["all:outage-1"]
        assert player.wallet() == {"gold": 100}


def test_the_guide_to_a_feature_ends_with_a_test_that_passes(tmp_path, own_database_url, monkeypatch):
    def code(heading):
        return "".join(blocks("docs/how-to/add-a-feature.md", heading, "python"))

    for name in ("game.toml", "items.csv"):
        shutil.copy(ROOT / "examples/well" / name, tmp_path)
    (tmp_path / "feature.py").write_text(
        code("Add a route") + code("Add a table") + code("Do something later")
    )
    monkeypatch.setenv("GRANTLANE_DATABASE_URL", own_database_url)
    assert main(["db", "revision", "Add wishes", "--game", str(tmp_path)]) == 0
    names = {"__file__": str(tmp_path / "test_it.py")}
    exec(code("Test it"), names)
    names["test_a_full_purse_always_brings_the_ring"]()
