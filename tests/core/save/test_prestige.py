import pytest

from tests.support.app import serving
from tests.support.client import ok, put, refused

GAME = """
[save]
grow_only = ["/playTime", "/xp/*", "/skills/fire"]

[save.prestige]
"/rebirths" = ["/floor", "/xp/mage", "/skills/*"]
"/ascensions" = ["/rebirths", "/floor"]
"""
BEFORE = {"playTime": 9, "floor": 9, "xp": {"mage": 9, "monk": 9}, "skills": {"fire": 9}, "rebirths": "1e400"}
REBORN = {"rebirths": "2e400"}


@pytest.fixture(scope="module")
def api(database_url):
    with serving(database_url, GAME) as api:
        yield api


@pytest.fixture
def player(api):
    player = api.player()
    ok(player.save(BEFORE))
    return player


@pytest.mark.parametrize(
    "changes",
    [
        REBORN | {"floor": 0},
        REBORN | {"xp": {"mage": 0, "monk": 9}},
        REBORN | {"skills": {}},
        {"ascensions": 1, "rebirths": 0, "floor": 0},
    ],
)
def test_a_tied_path_may_fall_as_its_counter_rises(player, changes):
    ok(player.save(BEFORE | changes))


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"floor": 0}, "/floor"),
        ({"rebirths": "10e399", "floor": 0}, "/floor"),
        ({"rebirths": "many", "floor": 0}, "/rebirths"),
        ({"ascensions": 0, "floor": 0}, "/floor"),
        ({"rebirths": 0}, "/rebirths"),
        (REBORN | {"playTime": 0}, "/playTime"),
        (REBORN | {"xp": {"mage": 0, "monk": 0}}, "/xp/monk"),
        ({"ascensions": 1, "skills": {"fire": 0}}, "/skills/fire"),
    ],
)
def test_nothing_else_may(player, changes, path):
    assert refused(player.save(BEFORE | changes), 409, "regression")["path"] == path


def test_the_rise_frees_only_the_save_that_holds_it(player):
    ok(player.patch(put("/rebirths", "2e400") + put("/floor", 5)))
    refused(player.patch(put("/floor", 0)), 409, "regression")
