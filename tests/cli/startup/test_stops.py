"""However a server ends, what it acknowledged is there at the next start."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from tests.cli.startup.steps import Player, postmaster, refusal, was_shut_down_cleanly
from tests.support.server import running_server, wait_for, wait_until_gone


@pytest.fixture(scope="module")
def shared():
    with running_server() as running:
        yield running


@pytest.fixture
def running(shared):
    """One data folder serves every test here, as it would through a real server's life."""
    if shared.health() != 200:
        shared.restart()
    return shared


@pytest.fixture
def player(running):
    player = Player(running.url)
    player.save({"gold": 1})
    return player


def assert_carries_on(player):
    assert player.load() == {"gold": 1}
    player.save({"gold": 2})
    assert player.load() == {"gold": 2}


@pytest.mark.parametrize(
    ("send", "how"),
    [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT), (os.kill, signal.SIGHUP)],
    ids=["term", "ctrl-c", "hangup"],
)
def test_a_signal_stops_everything_cleanly(running, player, send, how):
    if how == signal.SIGHUP and signal.getsignal(how) == signal.SIG_IGN:
        pytest.skip("under nohup, the server rightly ignores it too")
    processes = running.processes()
    send(running.pid, how)
    assert running.wait() == 0, running.log
    assert was_shut_down_cleanly(running.data)
    wait_until_gone(processes)
    running.start()
    assert_carries_on(player)


def test_kill_of_the_server_alone_leaves_no_orphan(running, player):
    processes = running.processes()
    running.kill()
    running.start()
    assert_carries_on(player)
    wait_until_gone(processes)


def test_kill_of_everything_with_the_process_id_since_reused(running, player):
    running.kill(everything=True)
    assert not was_shut_down_cleanly(running.data)
    pid_file = running.data / "postgres/cluster/postmaster.pid"
    pid_file.write_text(f"{os.getpid()}\n" + pid_file.read_text().partition("\n")[2])
    running.start()
    assert_carries_on(player)


def test_kill_of_everything_in_mid_save_loses_nothing_acknowledged(running):
    def save_until_cut_off(player):
        with suppress(httpx.TransportError):
            while player.ver < 80:  # within an account's burst of requests
                player.save({"ver": player.ver + 1})

    players = [Player(running.url) for _ in range(4)]
    with ThreadPoolExecutor(len(players)) as threads:
        saving = [threads.submit(save_until_cut_off, player) for player in players]
        wait_for(lambda: all(player.ver >= 5 for player in players), "the first saves")
        running.kill(everything=True)
    for each in saving:
        each.result()
    running.start()
    for player in players:
        stored = player.call("GET", "/api/save")
        # The save in flight may have landed without its answer.
        assert stored["ver"] in (player.ver, player.ver + 1)
        assert stored["data"] == {"ver": stored["ver"]}


def test_a_folder_of_another_major_version_is_refused_and_unharmed(running, player):
    running.stop()
    version = running.data / "postgres/cluster/PG_VERSION"
    real = version.read_text()
    version.write_text(f"{int(real) + 1}\n")
    try:
        assert f"made by PostgreSQL {int(real) + 1}" in refusal(data=running.data)
    finally:
        version.write_text(real)
    running.start()
    assert_carries_on(player)


def test_the_server_brings_a_killed_postgresql_back(running, player):
    comebacks = running.log.count("PostgreSQL is back")
    postmaster(running.data).kill()
    wait_for(lambda: running.log.count("PostgreSQL is back") > comebacks, "PostgreSQL")
    running.wait_until_healthy()
    assert_carries_on(player)
    assert running.stop() == 0
    assert was_shut_down_cleanly(running.data)


def test_the_server_replaces_a_killed_worker(running, player):
    [worker] = running.workers()
    worker.kill()
    wait_until_gone([worker])
    running.wait_until_healthy()
    assert_carries_on(player)
