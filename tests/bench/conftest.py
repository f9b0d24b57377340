import asyncio

import pytest

from tools.bench.rig import rig
from tools.bench.traces.site import site_on


@pytest.fixture(scope="session")
def guarded(tmp_path_factory):
    """Runs `work(site, fleet)` against a game in which `xp` only grows."""
    game = tmp_path_factory.mktemp("game")
    (game / "game.toml").write_text('[save]\ngrow_only = ["/xp"]\n')
    # With a factory, the loop does not become that of other tests in this thread.
    with rig() as made, asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        opening = site_on(made, game)
        site = runner.run(opening.__aenter__())
        fleet = site.fleet()
        yield lambda work: runner.run(work(site, fleet))
        runner.run(opening.__aexit__(None, None, None))
