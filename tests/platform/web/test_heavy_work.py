"""Work on large saves is shared fairly, bounded, and charged whatever comes of it."""

import asyncio
import gzip
import json
import threading

import pytest

from grantlane.base import offload as offloading
from grantlane.base.document import crowds, upload
from grantlane.base.errors import Refusal
from grantlane.base.offload import HEAVY_BYTES, Effort, effort, offload
from grantlane.base.turns import Turns
from tests.support.client import key, ok, refused

ZEROS = b'{"gold":5,"map":[%b0]}' % (b"0," * 1_000_000)


def in_one_worker(owners):
    """Ask for one piece of work for each, all at once. Gives the order in which they ran, and who was refused."""
    turns, ran, refusals, go = Turns(1), [], [], threading.Event()

    async def request(owner):
        effort.set(Effort(turns, owner))
        try:
            await offload(HEAVY_BYTES, lambda: (owner == "other" or go.wait(30)) and ran.append(owner))
        except Refusal as refusal:
            refusals.append((owner, refusal.code))
        if owner in ("other", "last"):
            go.set()

    async def run():
        await asyncio.gather(*map(request, owners))

    asyncio.run(run())
    assert turns.owners() == 0
    return ran, refusals


def test_one_owners_queue_is_bounded_and_another_owner_does_not_wait_behind_it():
    ran, refusals = in_one_worker(["greedy"] * 10 + ["other"])
    assert ran == ["other"] + ["greedy"] * offloading.MOST_EACH
    assert refusals == [("greedy", "unavailable")] * 2


def test_only_so_many_owners_wait():
    ran, refusals = in_one_worker([*range(offloading.MOST_OWNERS), "last"])
    assert (len(ran), refusals) == (offloading.MOST_OWNERS, [("last", "unavailable")])


def send_zeros(player, **fields):
    body = gzip.compress(player.body("data", ZEROS, **fields))
    return player.request("POST", "/api/save", body, headers={"Content-Encoding": "gzip"})


@pytest.mark.parametrize(
    ("fields", "code"), [({"epoch": "wrong"}, "stale_epoch"), ({"base_ver": 9}, "version_conflict")]
)
def test_a_large_save_that_the_fence_will_refuse_is_never_cut_and_is_still_kept(
    serve, monkeypatch, fields, code
):
    player = serve('[save]\nsummary = ["/gold"]').player()
    ok(player.save({"gold": 1}))
    monkeypatch.setattr(upload, "cut_text", None)

    problem = refused(send_zeros(player, **fields), 409, code)

    assert problem["yours"]["summary"] == {"/gold": 5}
    newest = player.history()[0]
    assert (newest["why"], newest["bytes"]) == ("refused", len(ZEROS))


def test_a_repeat_of_a_large_save_is_still_known(plain):
    player, write_id = plain.player(), key()
    assert not ok(send_zeros(player, write_id=write_id))["replayed"]
    assert ok(send_zeros(player, write_id=write_id))["replayed"]
    assert player.text() == ZEROS


def test_so_is_one_with_more_keys_than_can_be_opened_at_once(plain, monkeypatch):
    monkeypatch.setattr(crowds, "MAX_OPENED", 20_000)
    player, write_id, save = plain.player(), key(), {f"key{n}": 0 for n in range(30_000)}
    ok(player.save(save, write_id=write_id))
    assert ok(player.save(save, write_id=write_id, base_ver=0))["replayed"]


def test_a_large_save_may_come_before_its_envelope_and_an_unknown_object(plain):
    player = plain.player()
    fields = {"epoch": player.epoch, "base_ver": 0, "write_id": key(), "meta": {"build": 7}}
    ok(player.request("POST", "/api/save", {"data": {"s": "x" * 300_000}} | fields))


def test_the_log_has_a_requests_own_time_and_not_its_charge(serve):
    lines = []
    serve("", request_log=lines.append).player().wallet()
    assert json.loads(lines[-1])["ms"] > 0


def test_refusals_are_charged_and_the_account_is_then_refused_before_any_work(serve):
    api = serve("[limits]\ncpu_ms_per_minute = 1")
    greedy = api.player()
    refused(send_zeros(greedy, epoch="wrong"), 409, "stale_epoch")

    response = send_zeros(greedy, epoch="wrong")

    assert refused(response, 429, "rate_limited")["budget"] == "cpu_ms"
    assert "cpu_budget" in greedy.flags()
    ok(api.player().save({}))
    api.clock.advance(seconds=int(response.headers["retry-after"]))
    ok(greedy.save({}))


def test_a_bag_of_a_million_zeros_is_refused_unread(tower):
    problem = refused(tower.player().save(ZEROS.replace(b"map", b"bag")), 413, "too_large")
    assert problem["limit"] == 600_000
