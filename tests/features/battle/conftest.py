import pytest

from tests.support.app import serving

GAME = """
[battle]
bank_seconds = 30
spawns_per_hour = 60
spawn_burst = 6

[encounters]
slow = { seconds = 10, spawns = 0, drops = "coin" }
brief = { seconds = 0.1, spawns = 0 }
long = { seconds = 29.7, spawns = 0 }
pack = { seconds = 0, spawns = 2, drops = "coin" }
both = { seconds = 30, spawns = 2 }
free = { seconds = 0, spawns = 0 }
gate = { seconds = 30, requires = { "/maxFloor" = 3, "/keys/red" = 1 }, drops = "coin" }
boss = { seconds = 0, spawns = 0, drops = "coin", first_drops = ["club", "coin", "coin"] }
lottery = { seconds = 0, spawns = 0, drops = "lottery" }

[drops]
coin = { entries = [{ currency = { gold = 1 }, extra = { xp = 2 } }] }
club = { entries = [{ item = "oak-club", count = 2 }] }
lottery = { entries = [{ currency = { gold = [1, 1_000_000_000_000] } }] }
"""


@pytest.fixture(scope="session")
def arena_game():
    return GAME


@pytest.fixture(scope="session")
def arena(database_url):
    with serving(database_url, GAME) as api:
        yield api


@pytest.fixture
def fighter(arena):
    return arena.player()
