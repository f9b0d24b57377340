import pytest

TEAM = 'fighters.team = "/party/*"\n'


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ("[arena]", "needs [fighters]"),
        ("[fighters]", "fighters.team: is required"),
        ("[pvp.arena]", "the arena's own ladder"),
        ("pvp.duel.lease = 5", "unknown key"),
        (TEAM + "fighters.attrs.power = { atack = 1 }", 'did you mean "attack"'),
        (TEAM + "fighters.saved.level = { attack = 1 }", "most: is required"),
        (TEAM + 'fighters.gear."slots/*" = {}', "a single place"),
        (TEAM + 'encounters.a.resolved = "server"', "foes: is required"),
        (TEAM + 'encounters.a.foes = [{ id = "rat" }]', 'needs resolved = "server"'),
        ('encounters.a = { resolved = "server", foes = [{}] }', "needs [fighters]"),
        ('boards.a = { kind = "latest", rating = "duel" }', "neither a queue"),
        (TEAM + 'arena.rewards = [{ items = "mail" }]', "rating: is required"),
    ],
)
def test_a_mistake_is_named_once(mistakes, toml, said):
    [mistake] = mistakes(toml)
    assert said in mistake
