"""A real server's heavy requests run in a second process, and a client sees no difference."""

import gzip
import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from grantlane.platform.web.handover import LARGE_BODY, LARGE_SAVE, LARGE_UPLOAD
from tests.support.client import Api, compact, key, noise, ok, put, refused
from tests.support.server import running_server, wait_for, wait_until_gone

LARGE = {"gold": 1, "notes": noise(1, 2 * LARGE_UPLOAD)}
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
        [server.keeper] = server.worker.children()
        [server.heavy] = wait_for(server.keeper.children, "the heavy worker")
        yield server


@pytest.fixture(scope="module")
def server(tmp_path_factory, database_url):
    with started(tmp_path_factory.mktemp("game"), database_url) as server:
        yield server


def send_zeros(player, **fields):
    body = gzip.compress(player.body("data", ZEROS, **fields))
    return player.request("POST", "/api/save", body, headers={"Content-Encoding": "gzip"})


def sockets_waiting_for(process):
    """Linux shows how many have been sent to each of its sockets, and not yet taken."""
    found = (each.read_text() for each in Path(f"/proc/{process.pid}/fdinfo").iterdir())
    return sum(int(count) for each in found for count in re.findall(r"scm_fds: (\d+)", each))


@contextmanager
def held_up(server, request):
    """Freezes the heavy worker, and gives the future of a request once it has been handed to it."""
    with ThreadPoolExecutor() as pool:
        server.heavy.suspend()
        try:
            future = pool.submit(request)
            wait_for(lambda: sockets_waiting_for(server.heavy), "the request to be handed over")
            yield future
        finally:
            with suppress(psutil.NoSuchProcess):
                server.heavy.resume()


@pytest.mark.parametrize("send", [lambda player: player.save(LARGE), send_zeros], ids=["plain", "gzip"])
def test_others_are_served_while_a_large_save_is_at_work(server, send):
    large, other = server.api.player(), server.api.player()
    with held_up(server, lambda: send(large)) as saving:
        ok(other.save({"gold": 2}))
        assert not saving.done()
    assert ok(saving.result())["ver"] == 1


def test_a_very_large_save_is_read_there_in_any_realm_and_for_any_page(server):
    player = server.api.player(realm="second")
    ok(send_zeros(player))
    assert len(ZEROS) > LARGE_SAVE
    headers = {"Origin": "https://game.example", "Accept-Encoding": "identity"}
    with held_up(server, lambda: player.request("GET", "/api/save", headers=headers)) as loading:
        player.wallet()
    assert ZEROS in loading.result().content
    assert loading.result().headers["access-control-allow-origin"] == "*"


def test_a_dear_accounts_small_upload_follows(server):
    player = server.api.player()
    refused(send_zeros(player, epoch="wrong"), 409, "stale_epoch")
    with held_up(server, lambda: player.save({"gold": 3})) as saving:
        pass
    assert ok(saving.result())["ver"] == 1


def test_so_does_a_large_body_at_a_door_that_no_budget_closes(server):
    player = server.api.player()
    with held_up(
        server, lambda: player.request("POST", "/api/pvp/poll", b"[%b]" % (b" " * LARGE_BODY))
    ) as polling:
        pass
    refused(polling.result(), 400, "bad_request")


def test_a_logout_stops_a_save_that_was_already_handed_over(server):
    player = server.api.player()
    with held_up(server, lambda: player.save(LARGE)) as saving:
        ok(player.request("POST", "/api/auth/logout", {}))
    refused(saving.result(), 401, "unauthorized")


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


def test_a_killed_heavy_worker_is_replaced_and_failing_that_the_worker_does_the_work(tmp_path, database_url):
    with started(tmp_path, database_url) as server:
        player = server.api.player()
        with held_up(server, lambda: player.save(LARGE | {"gold": 0})) as saving:
            server.heavy.kill()
            ok(saving.result())
        assert "The heavy worker was killed by signal 9" in server.log
        [server.heavy] = server.keeper.children()
        with held_up(server, lambda: player.save(LARGE)) as saving:
            server.keeper.kill()
            refused(saving.result(), 503, "unavailable")
        wait_for(lambda: player.save(LARGE).status_code == 200, "the save to be stored")
        assert player.text() == compact(LARGE)
        assert server.log.count("The heavy worker has ended") == 1


def test_a_heavy_worker_that_is_stuck_dies_with_its_worker(tmp_path, database_url):
    with started(tmp_path, database_url) as server:
        server.heavy.suspend()
        server.worker.kill()
        wait_until_gone([server.heavy])


def test_ctrl_c_lets_a_large_save_finish_and_leaves_no_process(tmp_path, database_url):
    with started(tmp_path, database_url) as server:
        player = server.api.player()
        with held_up(server, lambda: player.save(LARGE)) as saving:
            os.killpg(server.pid, signal.SIGINT)
        ok(saving.result())
        assert server.wait() == 0
        wait_until_gone([server.heavy])
