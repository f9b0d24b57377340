"""[save.prestige] and `adopt_until`."""

import pytest

PRESTIGE = "[save.prestige]\n"
ADOPT = "[inventory]\nauthority = 'server'\nbags = ['/bag']\nadopt_until = "


def test_paths_may_be_shared_and_counters_stacked(load):
    game = load(f"[save]\ngrow_only = ['/xp/*']\n{PRESTIGE}'/a' = ['/xp/*']\n'/b' = ['/a', '/xp/*']")
    assert game.save.prestige == {("a",): (("xp", "*"),), ("b",): (("a",), ("xp", "*"))}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2030-01-31", "2030-01-31T00:00:00+00:00"),
        ("2030-01-31T18:30:00", "2030-01-31T18:30:00+00:00"),
        ("2030-01-31 18:30:00Z", "2030-01-31T18:30:00+00:00"),
        ("2030-01-31T01:00:00+02:00", "2030-01-30T23:00:00+00:00"),
    ],
)
@pytest.mark.parametrize("quote", ["", "'"])
def test_the_cut_off_is_read_as_utc(load, typed, meant, quote):
    assert load(ADOPT + quote + typed + quote).inventory.adopt_until.isoformat() == meant


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        (PRESTIGE + "'/a/*' = ['/b']", "must be a single place"),
        (PRESTIGE + "a = ['/b']", "is not a path"),
        (PRESTIGE + "'/a' = '/b'", "must be a list of paths"),
        (PRESTIGE + "'/a' = ['/a']", 'prestige."/a": is tied to itself'),
        (PRESTIGE + "'/s/a' = ['/s/*']", "is tied to itself"),
        (PRESTIGE + "'/a' = ['/b']\n'/b' = ['/c']\n'/c' = ['/a']", "is tied to itself through"),
        (PRESTIGE + "".join(f"'/c{n}' = ['/a']\n" for n in range(501)), "the limit is 1,000"),
        (ADOPT.replace("server", "mirror") + "2030-01-31", 'needs authority = "server"'),
        *(
            (ADOPT + typed, "adopt_until: must be a date")
            for typed in ("'soon'", "20300131", "12:00:00", "1969-12-31", "9999-12-31T23:00:00-05:00")
        ),
    ],
    ids=lambda value: ascii(value[-40:]),
)
def test_one_mistake_gives_one_line(mistakes, toml, said):
    [line] = mistakes(toml)
    assert said in line
