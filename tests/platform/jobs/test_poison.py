import asyncio
import errno
import multiprocessing

import pytest

from grantlane.base.db.query import Query
from grantlane.base.errors import Refusal
from grantlane.platform.jobs.model import Job
from grantlane.platform.jobs.pace import Pace
from grantlane.platform.jobs.runner import run_due
from tests.platform.jobs.support import (
    Visits,
    add_accounts,
    die_at,
    end_leases,
    flagged,
    gauges,
    run,
    status,
    with_calls,
)


def test_accounts_that_raise_or_hang_are_passed_over_and_tried_again(api, caplog):
    add_accounts(api, 5)
    gone = Refusal("unauthorized", "the account no longer exists")
    visits = Visits({2: ValueError("hunter2"), 3: gone, 5: lambda: asyncio.Event().wait()})
    run(api, visits.job, pace=Pace(visit_seconds=0.05))
    assert visits.take() == [1, 2, 3, 4, 5, "end"]
    job = status(api)
    assert (job["state"], job["succeeded_at"], flagged(api)) == ("failed", None, [2, 5])
    assert [each["cause"] for each in job["last_pass"]["failures"]] == [
        "ValueError; the log says where",
        "no end after 0.05 seconds",
    ]
    assert "hunter2" not in caplog.text
    assert gauges(api)["failed_accounts"] == 2

    del visits.faults[5]
    run(api, visits.job)
    assert visits == []
    api.clock.advance(minutes=15)
    run(api, visits.job)
    assert (visits.take(), gauges(api)["failed_accounts"]) == ([2, 5, "end"], 1)
    visits.faults = {}
    api.clock.advance(hours=1)
    run(api, visits.job)
    assert (visits, status(api)["state"]) == ([2, "end"], "idle")
    assert gauges(api)["last_success_timestamp_seconds"] == api.clock.now.timestamp()


def test_retries_end_and_outlive_the_wish_for_the_pass(api):
    add_accounts(api, 2)

    async def wanted(call):
        return None if "end" in visits else "gift"

    visits = Visits({1: ValueError()}, wanted=wanted)
    for _ in range(6):
        run(api, visits.job)
        api.clock.advance(hours=4)
    assert visits == [1, 2, "end", *[1, "end"] * 3]


def test_an_account_that_kills_the_worker_is_found_and_passed_over(api):
    add_accounts(api, 5)
    for _ in range(3):
        worker = multiprocessing.get_context("spawn").Process(target=die_at, args=(api.database_url, 3))
        worker.start()
        worker.join(120)
        assert (worker.exitcode, flagged(api)) == (9, [])
        end_leases(api)
    visits = Visits()
    run(api, visits.job)
    assert (visits, flagged(api)) == ([4, 5, "end"], [3])
    assert "died" in status(api)["last_pass"]["failures"][0]["cause"]


@pytest.mark.parametrize(
    ("accounts", "faults", "resumes_at"),
    [
        (5, {3: Refusal("unavailable", "the store is away")}, 3),
        (5, {2: OSError(errno.ENOSPC, "full")}, 2),
        (20, dict.fromkeys(range(4, 21), RuntimeError()), 4),
        (3, dict.fromkeys([1, 2, 3], RuntimeError()), 1),
        (2, dict.fromkeys([2, "end"], RuntimeError()), 2),
    ],
)
def test_an_outage_pauses_the_pass_and_blames_nobody(api, accounts, faults, resumes_at):
    add_accounts(api, accounts)
    visits = Visits(faults)
    run(api, visits.job)
    api.clock.advance(hours=25)
    assert (status(api)["state"], flagged(api)) == ("paused", [])
    assert gauges(api) == {
        "last_success_timestamp_seconds": 0,
        "failed_accounts": 0,
        "paused": 1,
        "overdue": 1,
    }
    visits = Visits()
    run(api, visits.job)
    assert visits == [*range(resumes_at, accounts + 1), "end", *range(1, accounts + 1), "end"]
    assert (status(api)["state"], status(api)["overdue"]) == ("idle", False)


def test_an_outage_that_only_one_account_meets_does_not_stop_the_pass(api):
    add_accounts(api, 3)
    visits = Visits({2: Refusal("unavailable", "the database is away")})
    for _ in range(11):
        run(api, visits.job)
        api.clock.advance(minutes=1)
    assert visits == [1, *[2] * 11, 3, "end"]
    assert (status(api)["state"], flagged(api)) == ("failed", [])


def test_a_lost_connection_is_an_outage(api):
    add_accounts(api, 2)

    async def visit(call, label):
        await call.db.value(Query("SELECT pg_terminate_backend(pg_backend_pid())"))

    with_calls(api, lambda new_call: run_due([Job("sweep", visit)], new_call))
    assert (status(api)["last_pass"]["error"], flagged(api)) == ("the database is away", [])


def test_a_pass_that_pausing_has_not_helped_goes_on_to_its_end(api):
    add_accounts(api, 35)
    visits = Visits(dict.fromkeys(range(1, 35), RuntimeError()))
    for _ in range(11):
        run(api, visits.job)
        api.clock.advance(minutes=1)
    assert visits[-2:] == [35, "end"]
    assert (status(api)["state"], gauges(api)["failed_accounts"]) == ("failed", 34)
