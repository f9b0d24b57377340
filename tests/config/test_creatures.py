import pytest

from grantlane.config.model import Descriptor
from grantlane.features.economy.section import Economy
from grantlane.features.economy.section.model import Breed, Choice, Hatch

ITEMS = """id,name,lane,tier,grade
egg,Egg,egg,1,nest
big-egg,Big Egg,egg,2,nest
rat,Rat,creature,1,common
owl,Owl,creature,2,rare
"""
EGGS, CREATURES = "{ lane = 'egg' }", "{ lane = 'creature' }"


def hatch(egg, gives="'rat'"):
    return f"[[hatch]]\negg = {egg}\ngives = {gives}\n"


def breed(*parents):
    return f"[[breed]]\nparents = [{', '.join(parents)}]\nseconds = 5\ngives = 'egg'\n"


def test_every_key_reaches_the_model(load):
    gives = "[{ item = 'rat', weight = 2.5 }, { item = 'egg', weight = 0 }, { item = { tier = 2 } }]"
    game = load(hatch("'big-egg'", gives) + breed("'rat'", CREATURES) + "price.gold = 3", ITEMS)
    rat = Descriptor("rat")
    assert game[Economy].hatch == (
        Hatch(Descriptor("big-egg"), (Choice(rat, 2.5), Choice(Descriptor(tier=2)))),
    )
    # No rule hatches the bred egg, and that is no mistake.
    egg = Choice(Descriptor("egg"))
    assert game[Economy].breed == (Breed((rat, Descriptor(lane="creature")), 5, (egg,), {"gold": 3}),)


def test_narrow_rules_go_before_wide_ones(load):
    pairs = breed("'rat'", "'rat'") + breed("'rat'", CREATURES) + breed(CREATURES, CREATURES)
    game = load(hatch("'egg'") + hatch(EGGS, CREATURES) + pairs, ITEMS)
    assert (len(game[Economy].hatch), len(game[Economy].breed)) == (2, 3)


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        (hatch(EGGS) + hatch("'egg'"), "hatch[2]: never applies, since hatch[1] matches"),
        (hatch(EGGS) + hatch("{ grade = 'nest' }"), "hatch[2]: never applies"),
        (hatch("'egg'") + hatch("{ lane = 'egg', tier = 1 }"), "hatch[2]: never applies"),
        (breed("'rat'", CREATURES) + breed("'owl'", "'rat'"), "breed[2]: never applies, since breed[1]"),
        (hatch("{ lanes = 'egg' }") + hatch("'egg'"), "hatch[1].egg.lanes: unknown key"),
        ("[hatch]\negg = 'egg'", "each headed [[hatch]]"),
        ("hatch = [1]", "hatch[1]: must be a table"),
        ("[[hatch]]\negg = 'egg'", "gives: is required"),
        ("[[hatch]]\ngives = 'rat'", "egg: is required"),
        (hatch(EGGS, "1"), "gives: must be an item, or a list"),
        (hatch(EGGS, "[]"), "a weight above 0"),
        (hatch(EGGS, "[{ item = 'rat', weight = 0 }]"), "a weight above 0"),
        (hatch(EGGS, "[{ weight = 1 }]"), "gives[1].item: is required"),
        (hatch(EGGS, "'bat'"), 'no id "bat"'),
        (breed("'rat'"), "must list two items, not 1"),
        (breed("'rat'", "2"), "parents[2]: must be an id"),
        ("[[breed]]\nseconds = 1\ngives = 'egg'", "parents: is required"),
        (breed("{}", "{}").replace("seconds = 5", ""), "seconds: is required"),
        (breed("{}", "{}").replace("5", "-5"), "seconds: must be a whole number"),
    ],
    ids=lambda value: ascii(value[-40:]),
)
def test_one_mistake_gives_one_line(mistakes, toml, said):
    [line] = mistakes(toml, ITEMS)
    assert said in line
