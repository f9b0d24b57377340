"""By default this runs the same histories each time. GRANTLANE_MACHINE_EXAMPLES=500 runs that many new ones."""

import asyncio
import os

import asyncpg
import pytest
from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.machine import saves
from tests.machine.machine import Realm

EXAMPLES = os.environ.get("GRANTLANE_MACHINE_EXAMPLES")


@pytest.fixture
def api(serve, authority):
    """Its `sql` keeps one connection, since the invariants use it after every step."""
    api = serve(saves.toml(authority))
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(api.database_url))
        api.sql = lambda *statement: [tuple(row) for row in runner.run(connection.fetch(*statement))]
        yield api
        runner.run(connection.close())


def test_every_history_keeps_the_promises(api, authority):
    run_state_machine_as_test(
        lambda: Realm(api, authority),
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
