"""rules.py, run once so that its mistakes show before a player meets them."""

import ast
import inspect
import traceback
import warnings
from collections.abc import Iterator
from difflib import get_close_matches

from grantlane.config.hooks import FILE, run_source
from grantlane.config.mistakes import Mistake

# What each hook is called with.
HOOKS = {
    "roll_item": ("item", "dice"),
    "price_item": ("item", "reason", "listed"),
    "judge_save": ("old", "new"),
    "compute_reward": ("claim", "listed", "dice"),
    "run_fight": ("fight",),
    "judge_match": ("match",),
}
# Stricter than for a key of game.toml, since other names are welcome here: `roll_itme` is near, `roll_tier` not.
_NEAR = 0.85


def check_rules(source: str, mistakes: list[Mistake]) -> set[str]:
    """Returns the names of the hooks that `source` defines."""
    try:
        defined = vars(run_source(source, FILE))
    except (Exception, SystemExit) as error:
        mistakes.append(failure(error, FILE))
        return set()
    lines = _lines(source)
    for name, value in defined.items():
        cause = _misfit(name, value) if name in HOOKS else _near_miss(name, value)
        if cause:
            mistakes.append(Mistake(FILE, _at(lines.get(name)), cause))
    return HOOKS.keys() & defined.keys()


def _at(line: int | None) -> str:
    return f"line {line}" if line else ""


def failure(error: BaseException, file: str) -> Mistake:
    if isinstance(error, SyntaxError) and error.filename == file:
        return Mistake(file, _at(error.lineno), f"is not valid Python: {error.msg}")
    lines = [
        line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file
    ]
    said = " ".join(str(error).split())[:200]
    cause = f"raised {type(error).__name__} on import" + f": {said}" * bool(said)
    return Mistake(file, _at(lines[-1] if lines else None), cause)


def _misfit(name: str, hook: object) -> str | None:
    wanted = f"def {name}({', '.join(HOOKS[name])})"
    if not inspect.isfunction(hook):
        return f"{name} must be a plain function: {wanted}"
    if (
        inspect.iscoroutinefunction(hook)
        or inspect.isasyncgenfunction(hook)
        or inspect.isgeneratorfunction(hook)
    ):
        return f"{name} must be a plain function, with no async and no yield: {wanted}"
    try:
        inspect.signature(hook, follow_wrapped=False).bind(*HOOKS[name])
    except TypeError:
        return f"{name} must take {len(HOOKS[name])} arguments: {wanted}"
    return None


def _near_miss(name: str, value: object) -> str | None:
    if name.startswith("_") or not inspect.isfunction(value):
        return None
    hooks = {hook.replace("_", ""): hook for hook in HOOKS}
    if near := get_close_matches(name.replace("_", "").casefold(), hooks, n=1, cutoff=_NEAR):
        return f'{name} is not a hook; did you mean "{hooks[near[0]]}"? If not, name it _{name}'
    return None


def _lines(source: str) -> dict[str, int]:
    """The last line on which the module binds each of its names."""
    # Running it has shown the warnings once already.
    with warnings.catch_warnings(action="ignore"):
        return dict(sorted(_bindings(ast.parse(source)), key=lambda binding: binding[1]))


def _bindings(module: ast.Module) -> Iterator[tuple[str, int]]:
    pending: list[ast.AST] = [module]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, node.lineno
        elif isinstance(node, ast.alias):
            yield node.asname or node.name, node.lineno
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id, node.lineno
        else:
            pending.extend(ast.iter_child_nodes(node))
