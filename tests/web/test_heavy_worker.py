"""A real server's heavy requests run in a second process, and a client sees no difference."""

import gzip
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from grantlane.web.handover import LARGE_BYTES
from tests.support.client import Api, compact, key, noise, ok, put, refused
from tests.support.server import running_server, wait_for, wait_until_gone

LARGE = {"gold": 1, "notes": noise(1, 2 * LARGE_BYTES)}
ZEROS = b'{"map":[%b0]}' % (b"0," * 3_000_000)


@contextmanager
def started(folder, database_url, toml=""):
    (folder / "game.toml").write_text(toml)
    with (
        running_server(game=str(folder), database_url=database_url) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as http,
    ):
        server.api = Api(http, server.ops_key, None, database_url)
        [server.worker] = server.workers()
        [server.heavy] = server.worker.children()
        yield server


@pytest.fixture(scope="module")
def server(tmp_path_factory, database_url):
    with started(tmp_path_factory.mktemp("game"), database_url) as server:
        yield server


def send_zeros(player, **fields):
    body = gzip.compress(player.body("data", ZEROS, **fields))
    return player.request("POST", "/api/save", body, headers={"Content-Encoding": "gzip"})


@contextmanager
def held_up(server, request):
    """Freezes the heavy worker, and gives the future of a request once it has been handed to it."""

    def lines():
        return sum(not each.raddr for each in server.worker.net_connections("unix"))

    before = lines()
    with ThreadPoolExecutor() as pool:
        server.heavy.suspend()
        try:
            future = pool.submit(request)
            wait_for(lambda: lines() > before, "the request to be handed over")
            yield future
        finally:
            if server.heavy.is_running():
                server.heavy.resume()


@pytest.mark.parametrize("send", [lambda player: player.save(LARGE), send_zeros], ids=["plain", "gzip"])
def test_others_are_served_while_a_large_save_is_at_work(server, send):
    large, other = server.api.player(), server.api.player()
    with held_up(server, lambda: send(large)) as saving:
        ok(other.save({"gold": 2}))
        assert not saving.done()
    assert ok(saving.result())["ver"] == 1


def test_the_next_requests_of_a_dear_account_follow_and_its_logout_does_not(server):
    player = server.api.player()
    ok(send_zeros(player))
    with held_up(server, player.text) as loading:
        assert not loading.done()
    assert loading.result() == ZEROS
    with held_up(server, lambda: player.request("GET", "/api/wallet")):
        ok(player.request("POST", "/api/auth/logout", {}))
        refused(player.save(LARGE), 401, "unauthorized")


def test_a_large_save_is_stored_replayed_refused_and_logged_as_any_other(server):
    player, write_id = server.api.player(), key()
    first = player.save(LARGE, write_id=write_id)
    assert not ok(first)["replayed"] and not first.headers["grantlane-cost"].startswith("rows=0,")
    assert ok(player.save(LARGE, write_id=write_id, base_ver=0))["replayed"]
    assert refused(player.save(LARGE, epoch="wrong"), 409, "stale_epoch")["current"]["data"] == LARGE
    refused(player.save(compact(LARGE)[:-1]), 400, "bad_request")
    ok(player.patch(put("/gold", 2)))
    assert player.text() == compact(LARGE | {"gold": 2})
    assert {"stale_epoch", "bad_request"} <= player.flags().keys()
    assert server.log.count(f'"route":"POST /api/save","status":409,"account":"{player.account}"') == 1


def test_its_work_is_charged_in_the_worker(tmp_path, database_url):
    with started(tmp_path, database_url, "[limits]\ncpu_ms_per_minute = 1") as server:
        player = server.api.player()
        refused(send_zeros(player, epoch="wrong"), 409, "stale_epoch")
        server.heavy.kill()
        assert refused(send_zeros(player), 429, "rate_limited")["budget"] == "cpu_ms"


def test_a_worker_whose_heavy_worker_is_killed_does_the_work_itself(tmp_path, database_url):
    with started(tmp_path, database_url) as server:
        player = server.api.player()
        with held_up(server, lambda: player.save(LARGE)) as saving:
            server.heavy.kill()
            refused(saving.result(), 503, "unavailable")
        wait_for(lambda: player.save(LARGE).status_code == 200, "the save to be stored")
        assert player.text() == compact(LARGE)
        assert server.log.count("The heavy worker has ended") == 1


def test_ctrl_c_lets_a_large_save_finish_and_leaves_no_process(tmp_path, database_url):
    with started(tmp_path, database_url) as server:
        player = server.api.player()
        with held_up(server, lambda: player.save(LARGE)) as saving:
            os.killpg(server.pid, signal.SIGINT)
        ok(saving.result())
        assert server.wait() == 0
        wait_until_gone([server.heavy])
