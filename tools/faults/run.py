"""One run: start the rig, play under faults, let the network settle, and check."""

import asyncio
import re
import time
from collections.abc import Coroutine, Iterable
from dataclasses import dataclass
from random import Random

import uvloop

from tools.faults.actions import ACTIONS
from tools.faults.audit import audit
from tools.faults.journal import Pruner, check_history, check_journal
from tools.faults.network import Network, Unanswered
from tools.faults.records import Records
from tools.faults.rig import Rig, RigError, rigged
from tools.faults.schedule import Schedule
from tools.faults.tab import Refused, Tab
from tools.faults.tables import check_tables
from tools.faults.verdict import Invariant, Verdict

# A log entry, with the traceback under it.
_LOGGED_ERROR = re.compile(r"^\S+ ERROR .*(?:\n(?!\d{4}-).+)*", re.MULTILINE)


@dataclass(frozen=True)
class Plan:
    seed: int
    operations: int
    kills: int
    accounts: int
    sabotage: str | None

    def __str__(self) -> str:
        return " ".join(f"--{name} {value}" for name, value in vars(self).items() if value is not None)


def run(plan: Plan) -> Verdict:
    verdict, started = Verdict(), time.monotonic()
    with rigged(plan.sabotage) as rig:
        try:
            uvloop.run(_run(plan, rig, verdict))
        except (Refused, Unanswered) as error:
            verdict.breach(Invariant.PROGRESS, f"{error}; the run ended there, with its last checks not made")
        # These include the failures whose answer nobody waited for.
        for server in rig.servers:
            for entry in _LOGGED_ERROR.findall(server.log.read_text(errors="replace")):
                verdict.breach(Invariant.ANSWERS, entry)
    verdict.count("time", "seconds", round(time.monotonic() - started))
    return verdict


async def _run(plan: Plan, rig: Rig, verdict: Verdict) -> None:
    network = Network([server.wire for server in rig.servers], verdict)
    schedule = Schedule(plan.seed, plan.operations, plan.kills)
    accounts = [Records(f"player{number}", verdict) for number in range(plan.accounts)]

    def new_tab(records: Records, letter: str) -> Tab:
        return Tab(records.name + letter, plan.seed, records, network, rig.ops_key)

    async def play(tab: Tab) -> None:
        # Dice of their own, so that the order of a tab's actions depends on nothing but the seed.
        dice = Random(f"{plan.seed} actions {tab.name}")
        actions, weights = list(ACTIONS), list(ACTIONS.values())
        await tab.log_in()
        await tab.reopen()
        while await schedule.begin_operation():
            action = dice.choices(actions, weights)[0]
            await action(tab)
            verdict.count("operations", action.__name__)

    async def play_all() -> None:
        await _together([schedule.kill(rig, verdict), *map(play, tabs)])
        pruner.stop()

    async def audit_all(tab: Tab) -> None:
        lineage = tab.records.lineage(tab.draft.parent)
        check_journal(tab.records, lineage)
        await check_history(tab, lineage)
        await audit(tab)

    pruner = Pruner(rig, accounts)
    tabs = [new_tab(records, "a") for records in accounts] + [
        new_tab(records, "b") for records in accounts[::3]
    ]
    try:
        await rig.wait_until_healthy()
        await _together([play_all(), pruner.run()])
        await network.calm()
        # First, since a server that reads damaged parts would mend them.
        await check_tables(rig.database_url, accounts)
        auditors = [new_tab(records, "z") for records in accounts]
        # Once these hold the realms, no straggling save can add to a journal.
        await _together(tab.reopen() for tab in auditors)
        await pruner.read_what_is_left()
        await _together(map(audit_all, auditors))
    finally:
        await pruner.close()
        for server in rig.servers:
            server.wire.close()


async def _together(jobs: Iterable[Coroutine[None, None, None]]) -> None:
    """The first to fail stops the others."""
    try:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)
    except ExceptionGroup as failures:
        if isinstance(first := failures.exceptions[0], Refused | Unanswered | RigError):
            raise first from None
        raise
