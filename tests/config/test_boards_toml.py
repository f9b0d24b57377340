from datetime import date

import pytest

from grantlane.config.model import Season
from grantlane.features.boards.section import BoardList
from grantlane.features.tiles.section import Tiles


def test_battles_in_each_spelling_and_prizes_in_any_order(load):
    game = load("""
        encounters = { a = {}, b = {} }
        season = { start = 2027-02-01, days = 7 }
        [tiles]
        [boards]
        all = { kind = "sum", battles = true }
        some = { kind = "heat", battles = ["a"] }
        weighed = { kind = "best", battles = { b = 2.5 } }
        paid = { kind = "sum", period = "day", rewards = [{ top = 9, items = "mail" }, { top = 1, items = "sword" }] }
    """)
    assert [board.battles for board in game[BoardList].by_name.values()] == [
        {"a": 1, "b": 1},
        {"a": 1},
        {"b": 2.5},
        {},
    ]
    assert [prize.top for prize in game[BoardList].by_name["paid"].rewards] == [1, 9]
    assert (game.season, game.get(Tiles), load().get(Tiles)) == (Season(date(2027, 2, 1), 7), Tiles(), None)


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ("boards.a = {}", "boards.a.kind: is required"),
        ('boards.a = { kind = "sum", path = "/xp" }', "is for the kinds best, latest"),
        ('boards.a = { kind = "heat", order = "ascending" }', "not for heat"),
        ('boards.a = { kind = "average", prior = 4 }', "weight: is required"),
        ('boards.a = { kind = "best", period = "weekly" }', '"week"'),
        ('boards.a = { kind = "best", battles = ["cave"] }', 'no encounter "cave"'),
        ('boards.a = { kind = "best", least = 2, most = 1 }', "nothing could be scored"),
        ('boards.a = { kind = "best", rewards = [{ top = 1, items = "mail" }] }', "needs a period that ends"),
        ('boards.a = { kind = "best", period = "day", rewards = [{ top = 1 }] }', "gives nothing"),
        ('boards.".." = { kind = "best" }', "cannot be part of a URL"),
        ('season.start = "2027-01-01"', "no quotes"),
        ("tiles.markup = 1", "from 1.01"),
    ],
)
def test_a_mistake_is_named_once(mistakes, toml, said):
    [mistake] = mistakes(toml)
    assert said in mistake
