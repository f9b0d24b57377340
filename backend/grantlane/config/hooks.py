"""A game's rules.py, as the functions that it defines."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from random import Random
from types import ModuleType
from typing import Any

from grantlane.rules import Bout, Claim, Fight, Item, Match, Reward, Ruling, Save, Verdict

FILE = "rules.py"
FEATURE_FILE = "feature.py"


@dataclass(frozen=True)
class Hooks:
    roll_item: Callable[[Item, Random], Mapping[str, Any]] | None = None
    price_item: Callable[[Item, str, Mapping[str, int]], Mapping[str, int]] | None = None
    judge_save: Callable[[Save | None, Save], Verdict | None] | None = None
    compute_reward: Callable[[Claim, Reward, Random], Reward] | None = None
    run_fight: Callable[[Fight], Bout] | None = None
    judge_match: Callable[[Match], Ruling | None] | None = None


def run_source(source: str, file: str) -> ModuleType:
    # Registered, since dataclasses and the like look their module up.
    name = f"game_{file.removesuffix('.py')}"
    module = sys.modules[name] = ModuleType(name)
    exec(compile(source, file, "exec"), module.__dict__)
    return module


def load_hooks(source: str) -> Hooks:
    module = run_source(source, FILE)
    return Hooks(*(getattr(module, each.name, None) for each in fields(Hooks)))
