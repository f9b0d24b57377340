"""Every rule in clients/scenarios, on each SDK. To keep the suite quick, a rule's later cases are `long`."""

from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cache

import pytest

from tests.sdk.driver import GAME
from tests.sdk.scenarios.reading import FOLDER, scenarios_in
from tests.sdk.scenarios.stage import Stage
from tests.support.app import serving

GAMES = {
    None: GAME,
    "mirror": GAME.replace('authority = "server"', 'authority = "mirror"'),
    "bare": """
        [encounters.rat]
        seconds = 1
        drops = "club"

        [drops.club]
        entries = [{ item = "oak-club" }]
    """,
}
SCENARIOS = [
    pytest.param(
        scenario, id=f"{path.stem}: {scenario.name}", marks=() if scenario.is_first_case else pytest.mark.long
    )
    for path in sorted(FOLDER.glob("*.yaml"))
    for scenario in scenarios_in(path.read_text(), path.name)
]


@pytest.fixture(scope="module")
def server(database_url):
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(serving(database_url, GAMES[name])))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_rule(device, server, scenario):
    api = server(scenario.server)
    # The times that a game stamps are compared with the server's.
    api.clock.now = datetime.now(UTC)
    Stage(api, device, scenario.build).run(scenario)
