"""By default this runs the same histories each time. GRANTLANE_MACHINE_EXAMPLES=500 runs that many new ones."""

import asyncio
import os

import asyncpg
import pytest
from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from grantlane.core.facade import folding
from tests.machine import journal, saves
from tests.machine.economy import Economy

EXAMPLES = os.environ.get("GRANTLANE_MACHINE_EXAMPLES")
# So that a short history meets several folds.
LONGEST_JOURNAL = 4


@pytest.fixture
def workers(serve, authority, monkeypatch):
    """A warm one and a cold one. That one's `sql` keeps a connection, since the invariants use it at every step."""
    monkeypatch.setattr(folding, "FULL", folding.FULL // folding.MAX_ENTRIES * LONGEST_JOURNAL)
    warm = serve(saves.toml(authority))
    api = serve(saves.toml(authority), clock=warm.clock, cache_mb=0)
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(api.database_url))
        api.sql = lambda *statement: [tuple(row) for row in runner.run(connection.fetch(*statement))]
        yield warm, api
        runner.run(connection.close())


def test_every_history_keeps_the_promises(workers, authority):
    run_state_machine_as_test(
        lambda: Economy(workers, authority),
        settings=settings(
            max_examples=int(EXAMPLES or 7),
            stateful_step_count=25,
            derandomize=not EXAMPLES,
            database=None,
            deadline=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )


def test_one_history_through_the_whole_economy(workers, authority):
    """A few random histories may pass a rule by."""
    machine = Economy(workers, authority)
    settle = ("an_honest_client_can_save_and_ends_with_each_item_once",)
    steps = [
        ("start", []),
        ("claim", 0, "quest", "arrives"),
        ("claim", 0, "chest", "answer lost"),
        ("claim", 0, "daily", "request lost"),
        ("claim", 0, "daily", "arrives"),
        ("late_request", 0),
        ("wait", 50, True),
        ("claim", 0, "chest", "arrives"),
        ("hatch", 0, 0, "arrives"),
        settle,
        ("breed", 0, 0, "answer lost"),
        ("breed", 0, 0, "arrives"),
        ("collect", 0, 0, "arrives"),
        ("hatch", 0, 1, "answer lost"),
        ("hatch", 0, 1, "arrives"),
        ("revoke", 0),
        ("pay", 20, "answer lost"),
        ("buy", 0, "relic", 2, "answer lost"),
        ("buy", 0, "relic", 2, "arrives"),
        ("buy", 0, "deal", 2, "arrives"),
        ("buy", 0, "deal", 1, "request lost"),
        ("refund", 0),
        ("refund", 0),
        ("spend", 0, "pearls", 1, "arrives"),
        ("spend", 0, "gold", 1, "answer lost"),
        settle,
        ("dismantle", 0, [0, 1], "answer lost"),
        ("dismantle", 0, [0], "request lost"),
        ("wait", 300, True),
        ("late_request", 0),
        ("late_request", 0),
        ("collect", 0, 0, "answer lost"),
        *[
            ("claim", 0, name, "arrives")
            for name in ("offline", "offline", "quest", "quest", "welcome", "chest")
        ],
        ("late_repeat", 3),
        ("reset", []),
        ("open", 0, False),
        ("claim", 0, "welcome", "arrives"),
        ("revoke", 4),
        settle,
    ]
    for name, *arguments in steps:
        getattr(machine, name)(*arguments)
        machine.check()
    sources = {grant["source"] for grant in machine.model.grants.values()}
    assert sources >= {"starter", "reward", "hatch", "breed", "payment", "shop", "spend", "dismantle"}
    assert machine.model.revoked and machine.model.expired()


def test_one_history_through_folds_and_pruning(workers, authority):
    machine = Economy(workers, authority)
    turns = [(0, "edits"), (1, "patch"), (0, "edits"), (1, "edits"), (1, "whole"), (0, "patch")]

    def take(*steps):
        for name, *arguments in steps:
            getattr(machine, name)(*arguments)
            machine.check()
        return journal.rows(machine.watcher)

    rows = take(
        ("start", ["oak-club"] * 3), ("play", 0, "all", [], "whole", "arrives"), *[("autosave", turns)] * 2
    )
    assert sum(bool(row["delta"] and row["base"]) for row in rows) >= 2
    assert 1 < take(("night", 0))[0]["ver"] < machine.model.ver
    detached = "SELECT count(*) FROM save_history WHERE account_id = $1 AND anchor IS NOT NULL"
    assert workers[-1].sql(detached, machine.watcher.account) != [(0,)]
    take(("play", 1, "none", [], "whole", "arrives"), ("roll_back", -1, True), ("autosave", turns[:2]))
    assert machine.model.refused
    assert len(take(("night", 3))) == 1
    take(
        ("autosave", turns[:3]), ("reset", []), ("night", 3), ("roll_back", 0, True), ("autosave", turns[:2])
    )
    machine.teardown()
