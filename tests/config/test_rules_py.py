import pickle
import re
from pathlib import Path
from random import Random

import pytest

from grantlane.features.economy.section import Economy
from grantlane.rules import Claim, Item, Reward

REFERENCE = (Path(__file__).parents[2] / "docs/reference/game-folder.md").read_text(encoding="utf-8")


@pytest.fixture
def rules(tmp_path):
    def rules(source):
        (tmp_path / "rules.py").write_bytes(source.encode() if isinstance(source, str) else source)

    return rules


def test_the_documented_hooks_reach_a_worker(rules, load):
    rules(re.findall(r"```python\n(.*?)```", REFERENCE, re.DOTALL)[0])
    hooks = pickle.loads(pickle.dumps(load())).hooks
    item = Item("sword", "Sword", "weapon", 1, "common", {"quality": 50})
    assert 1 <= hooks.roll_item(item, Random(0))["quality"] <= 100
    assert hooks.price_item(item, "sell", {"gold": 5}) == {"gold": 10}
    assert hooks.compute_reward(Claim("daily", 1, 0, None), Reward(), Random(0)).currency == {"gold": 30}
    assert hooks.judge_save({"maxFloor": 1}, {"maxFloor": 99})


def test_a_file_saved_on_windows(rules, load):
    rules("\ufeffdef judge_save(old, new):\r\n    return None\r\n")
    assert load().rules_source == "def judge_save(old, new):\n    return None\n"


def test_loading_runs_it_once(rules, load, capsys):
    rules("print('ran')")
    load()
    assert capsys.readouterr().out == "ran\n"


@pytest.mark.parametrize(
    "source",
    [
        "",
        "def roll_item(item, dice, spare=1): ...",
        "def roll_item(*arguments): ...",
        "judge_save = lambda old, new: None",
        "def roll_tier(): ...\ndef roll_stats(): ...\ndef _roll_item(): ...\nROLL_ITEMS = 3",
    ],
)
def test_what_is_no_mistake(rules, load, source):
    rules(source)
    assert load().rules_source == source


def test_only_compute_reward_allows_an_empty_reward(rules, load, mistakes):
    rules("def compute_reward(claim, listed, dice): ...")
    assert "a" in load("[rewards.a]")[Economy].rewards
    rules("def judge_save(old, new): ...")
    assert "gives nothing" in mistakes("[rewards.a]")[0]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("\ndef f(:", "line 2: is not valid Python"),
        ("def f():\n    return 1 / 0\nf()", "line 2: raised ZeroDivisionError on import: division by zero"),
        ("import json\njson.loads('')", "line 2: raised JSONDecodeError"),
        ("\nraise SystemExit", "line 2: raised SystemExit on import"),
        ("raise ValueError('a\\nb')", "line 1: raised ValueError on import: a b"),
        ("\nroll_item = 3", "line 2: roll_item must be a plain function"),
        ("class judge_save: ...", "line 1: judge_save must be a plain function"),
        ("async def judge_save(old, new): ...", "line 1: judge_save must be a plain function, with no async"),
        ("def judge_save(old, new): yield", "line 1: judge_save must be a plain function, with no async"),
        ("\ndef price_item(item): ...\ndef f(): price_item = 1", "line 2: price_item must take 3 arguments"),
        ("def roll_item(item, dice, *, more): ...", "line 1: roll_item must take 2 arguments"),
        ("\ndef roll_itme(item, dice): ...", 'line 2: roll_itme is not a hook; did you mean "roll_item"?'),
        ("def judgeSave(old, new): ...", 'line 1: judgeSave is not a hook; did you mean "judge_save"?'),
        ("def compute_rewards(): ...", "line 1: compute_rewards is not a hook"),
        (b"\n# caf\xe9", "is not UTF-8 (first seen on line 2)"),
        ("#" * 1_000_001, "is over 1,000,000 bytes"),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_one_mistake_gives_one_line(rules, mistakes, source, said):
    rules(source)
    # The empty reward is not blamed for a broken rules.py.
    [line] = mistakes("[rewards.a]")
    assert line.startswith(f"rules.py: {said}")
