"""Jobs on a database of the test's own, since a pass visits every account."""

import asyncio
import os
from types import SimpleNamespace
from uuid import UUID

from grantlane.app import create_service
from grantlane.platform.jobs.model import Job
from grantlane.platform.jobs.runner import run_due
from grantlane.settings import Settings
from tests.support.app import OPS_KEY, Clock, game_of
from tests.support.client import ok


def with_calls(api, work, toml="", **settings):
    """Run `work(new_call)` as a new worker beside the app, with its database and its clock."""

    async def run():
        options = {"database_url": api.database_url, "secret": "secret-for-tests", "ops_key": OPS_KEY}
        service = create_service(game_of(toml), Settings(**options | settings), clock=api.clock)
        try:
            return await work(service.call)
        finally:
            await service.pool.close()

    return asyncio.run(run())


def run(api, *jobs, toml="", **options):
    with_calls(api, lambda new_call: run_due(jobs, new_call, **options), toml)


def add_accounts(api, count):
    """Their ids are the numbers from 1."""
    ids = [UUID(int=number) for number in range(1, count + 1)]
    api.sql("INSERT INTO accounts (account_id, created_at) SELECT unnest($1::uuid[]), now()", ids)


class Visits(list):
    """A job that lists the accounts that it visits, and "end". `faults` says what to raise at which."""

    def __init__(self, faults=None, **fields):
        self.faults = faults or {}
        self.job = Job("sweep", self._visit, self._finish, **fields)

    async def _visit(self, call, label):
        await self._step(call.account.int)

    async def _finish(self, call, label):
        await self._step("end")

    async def _step(self, step):
        self.append(step)
        if isinstance(fault := self.faults.get(step), Exception):
            raise fault
        if fault:
            await fault()

    def take(self):
        taken = list(self)
        self.clear()
        return taken


def status(api):
    [job] = ok(api.ops("jobs"))["jobs"]
    return job


def gauges(api):
    lines = api.ops("metrics").text.splitlines()
    pairs = (
        line.removeprefix("grantlane_job_").split() for line in lines if line.startswith("grantlane_job_")
    )
    return {name.removesuffix('{name="sweep"}'): float(value) for name, value in pairs}


def flagged(api):
    return sorted(UUID(each["account_id"]).int for each in ok(api.ops("flags", kind="job_failed"))["flags"])


def end_leases(api):
    api.sql("UPDATE jobs SET held_until = now() WHERE holder IS NOT NULL")


def die_at(database_url, number):
    """The body of a process."""

    async def die():
        os._exit(9)

    run(SimpleNamespace(database_url=database_url, clock=Clock()), Visits({number: die}).job)
