import asyncio

from grantlane.base.db.query import Query
from grantlane.platform.jobs.model import Job
from grantlane.platform.jobs.pace import Pace
from grantlane.platform.jobs.runner import run_due, run_now, running
from tests.platform.jobs.support import Visits, add_accounts, end_leases, gauges, run, status, with_calls
from tests.support.client import ok, refused, together
from tests.support.postgres import query

ALL = [1, 2, 3, 4, 5, "end"]


def test_a_pass_runs_once_a_day_across_workers(api):
    add_accounts(api, 5)
    visits = Visits()
    together(*[lambda: run(api, visits.job, pace=Pace(page=2))] * 3)
    assert visits.take() == ALL

    rows = api.sql("SELECT xmin::text, xmax::text FROM jobs")
    api.clock.advance(hours=11)
    with_calls(api, lambda new_call: run_due([visits.job], new_call), pgbouncer=True)
    assert visits == []
    assert api.sql("SELECT xmin::text, xmax::text FROM jobs") == rows

    api.clock.advance(hours=1)
    with_calls(api, lambda new_call: run_due([visits.job], new_call), pgbouncer=True, pool_size=1)
    assert visits.take() == ALL
    api.clock.advance(seconds=-1)  # a server whose clock is behind
    run(api, visits.job)
    assert visits == []
    with_calls(api, lambda new_call: run_now(visits.job, new_call))
    assert visits == ALL


def test_a_holder_that_stalled_writes_no_progress(api):
    add_accounts(api, 5)
    other = Visits()

    async def stall():
        await asyncio.to_thread(run, api, other.job)
        assert (other, status(api)["state"]) == ([], "running")
        end_leases(api)
        await asyncio.to_thread(run, api, other.job)

    stalled = Visits({3: stall})
    run(api, stalled.job, pace=Pace(page=1))
    assert (stalled, other) == ([1, 2, 3], [3, 4, 5, "end"])
    assert (status(api)["state"], status(api)["last_pass"]["visited"]) == ("idle", 5)


def test_the_loop_starts_what_is_wanted_and_stops_in_mid_visit(api):
    add_accounts(api, 5)
    labels, asked, reached = [], asyncio.Event(), asyncio.Event()

    async def wanted(call):
        asked.set()
        return labels[0] if labels else None

    async def hang():
        reached.set()
        await asyncio.Event().wait()

    async def work(new_call):
        async with asyncio.timeout(60), running([visits.job], new_call, poll_seconds=0.01):
            await asked.wait()
            labels.append("gift")
            await reached.wait()

    visits = Visits({3: hang}, wanted=wanted)
    with_calls(api, work)
    visits.faults = {}
    run(api, visits.job)
    assert visits == [1, 2, 3, 3, 4, 5, "end"]


def test_the_loop_outlasts_the_database_being_away(api, admin_url):
    name = api.database_url.partition("?")[0].rpartition("/")[2]
    add_accounts(api, 1)
    polls, ended = [], asyncio.Event()

    def allow(connections):
        query(admin_url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS {connections}")

    async def wanted(call):
        polls.append(call)
        if len(polls) == 3:
            allow(True)
        return "once"

    async def end():
        ended.set()

    async def work(new_call):
        async with asyncio.timeout(60), running([visits.job], new_call, poll_seconds=0.01):
            await ended.wait()

    visits = Visits({"end": end}, wanted=wanted)
    allow(False)
    with_calls(api, work)
    assert (visits, len(polls)) == ([1, "end"], 3)


def test_the_write_budget_slows_a_pass_and_its_rows_show_in_usage(api, caplog):
    add_accounts(api, 3)
    waits = []
    touch = Query("UPDATE accounts SET created_at = now()", writes="accounts")

    async def visit(call, label):
        await call.db.run(touch)

    async def sleep(seconds):
        waits.append(seconds)

    run(api, Job("sweep", visit), pace=Pace(rows_per_minute=4, sleep=sleep))
    assert [wait > 0 for wait in waits] == [False, True, True]
    assert status(api)["last_pass"]["slowed_seconds"] == sum(waits)
    assert caplog.text.count("has spent its write budget") == 1
    routes = {each["route"]: each for each in ok(api.ops("usage"))["routes"]}
    assert routes["job sweep"]["tables"]["accounts"]["rows"] == 9
    assert 'rows_written_total{route="job sweep",table="accounts"} 9.0' in api.ops("metrics").text


def test_a_job_that_nobody_runs_any_more_is_overdue_unless_it_is_off(api):
    async def off(call):
        return None

    run(api, Visits().job)
    success = api.clock.now.timestamp()
    api.clock.advance(hours=29)
    healthy = {"last_success_timestamp_seconds": success, "failed_accounts": 0, "paused": 0, "overdue": 0}
    assert gauges(api) == healthy
    api.clock.advance(hours=2)
    assert gauges(api) == healthy | {"overdue": 1}
    run(api, Visits(wanted=off).job)
    assert gauges(api) == healthy
    refused(api.http.get("/api/ops/jobs"), 401, "unauthorized")
