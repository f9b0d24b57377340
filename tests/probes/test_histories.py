"""Histories of the JavaScript SDK's machine hold every invariant, and each sabotage breaks the one that it should."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.docs.pages import ROOT
from tools.histories.report import History
from tools.histories.run import missing_tools, run
from tools.histories.sabotage import SABOTAGES, apply_sabotage

# A seed and its steps. `./dev histories --seed SEED --count 1 --steps STEPS --trace` shows what happens in one.
PINNED = [
    # A drain comes between an import and its save.
    "54: 1,2,7,8,42",
    # Another device saves between an open and its replay.
    "46: 8,15,16,19,21",
    # A device imports before it has heard of a rewind.
    "52: 8,9,11,12,13,15,18,19,25,27,28,32,33,34,35,37,39,52,56,59,70,71,72,74",
    # A hook stops halfway through changing a game whose `set` is slow, and another grant follows.
    "226: 26,56,57,58,59,61,68,71",
    # A dismantle lands, and its page dies before storage has its seal.
    "199: 0,3,4,6,7,9,11,13,14,17,18,19,21,22,24",
    # A file is imported after its grants' numbers were given out again.
    "368: 4,5,6,8,43,47,51,52,69",
    # A rollback takes the number of a version that a rewind lost.
    "599: 0,1,2,9,18,25,26,29,30,31",
    # The database is rewound again before the side that the player kept is stored.
    "593: 20,21,22,23,25,26,27,28,32,33,37,50,51,57",
    # The player imports a file during a question, chooses theirs, and plays at once.
    "1094: 14,15,36,39,40,45,46,68,69,71,72,73,74",
]


@pytest.fixture(autouse=True)
def _node():
    if missing := missing_tools():
        (pytest.fail if os.environ.get("GRANTLANE_TEST_NO_SKIP") else pytest.skip)(missing)


def seeds(count):
    return [History(seed) for seed in range(1, count + 1)]


def told(report):
    return "\n\n".join("\n".join([*each.trace, str(each)]) for each in report.failures)


def test_random_histories_lose_nothing(own_database_url):
    report = run(own_database_url, seeds(6))
    assert not report.failures, told(report)
    # A run that met none of these would prove little.
    faults = {
        "crash before a call",
        "crash after a call",
        "answer lost",
        "set threw",
        "write failed",
        "rewind",
    }
    outcomes = {"grant applied", "rewind noticed", "chose mine", "chose theirs", "mark in history"}
    assert not (faults | outcomes) & set(report.unseen())


def test_histories_that_once_broke_an_invariant_hold_it(own_database_url):
    pins = [pin.split(":") for pin in PINNED]
    histories = [History(int(seed), tuple(map(int, steps.split(",")))) for seed, steps in pins]
    report = run(own_database_url, histories)
    assert report.histories == len(PINNED)
    assert not report.failures, told(report)


@pytest.mark.parametrize("name", SABOTAGES)
def test_a_sabotage_still_fits_the_machine(tmp_path, name):
    source = shutil.copytree(ROOT / "clients/js/src", tmp_path / "src")
    apply_sabotage(source, name)
    assert not any(SABOTAGES[name].honest in path.read_text() for path in source.rglob("*.ts"))


@pytest.mark.long
@pytest.mark.parametrize("name", SABOTAGES)
def test_a_sabotage_is_caught(own_database_url, name):
    report = run(own_database_url, seeds(6), sabotage=name)
    assert report.breaking(SABOTAGES[name].invariant), report
    assert {each.invariant for each in SABOTAGES.values()} == set(report.invariants)


@pytest.mark.long
def test_a_failing_seed_prints_its_steps_and_a_command_that_replays_them():
    def histories(arguments):
        command = [sys.executable, "-m", "tools.histories", *arguments.split()]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
        assert done.returncode == 1, done.stdout + done.stderr
        return done.stdout

    first = histories("--seed 1 --count 1 --sabotage ack --shrink")
    assert "A start" in first
    assert "MISS No grant is applied twice: seeds [1]" in first
    again = first.split("To replay it: ./dev histories ")[1].splitlines()[0]
    assert histories(again) == first
