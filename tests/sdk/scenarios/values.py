"""A scenario's values: the names in them, and how one is matched as a pattern."""

import json
import math
import re

_NAME = re.compile(r"\$([a-z_]+)((?:\.[\w-]+)*)")
ABSENT = "$absent"


def filled(value, names, *, is_final=True):
    """With each `$name.path` replaced. Unless it `is_final`, a name that is not known yet stays."""
    if isinstance(value, list):
        return [filled(each, names, is_final=is_final) for each in value]
    if isinstance(value, dict):
        members = {key: filled(each, names, is_final=is_final) for key, each in value.items()}
        return _built(members) if is_final else members
    if is_final and isinstance(value, str) and value.startswith("$$"):
        return value[1:]
    if not isinstance(value, str) or value == ABSENT or not (found := _NAME.fullmatch(value)):
        return value
    if found[1] in names:
        return within(names[found[1]], found[2].split(".")[1:])
    assert not is_final, f"nothing is named {found[1]}"
    return value


def within(value, path):
    for step in path:
        value = value[int(step) if isinstance(value, list) else step]
    return value


def _built(members):
    match members:
        case {"$letters": count, **others} if not others:
            return "x" * count
        case {"$text": value, **others} if not others:
            return json.dumps(value)
        case {"$set": values, **others} if not others:
            return set(values)
    return members


def mismatch(pattern, value, path=""):
    """Where and how `value` first departs from `pattern`, or None."""
    if isinstance(pattern, dict) and pattern.keys() & TESTS.keys():
        failed = [name for name, argument in pattern.items() if not TESTS[name](argument, value)]
        return _report(path, {name: pattern[name] for name in failed}, value) if failed else None
    if isinstance(pattern, dict) and isinstance(value, dict) and pattern:
        parts = [(each, value.get(key, ABSENT), key) for key, each in pattern.items()]
    elif isinstance(pattern, list) and isinstance(value, list) and len(pattern) == len(value):
        parts = zip(pattern, value, range(len(value)), strict=True)
    else:
        return None if _is_same(pattern, value) else _report(path, pattern, value)
    return next(filter(None, (mismatch(want, got, f"{path}/{key}") for want, got, key in parts)), None)


def _report(path, pattern, value):
    return f"{path or 'it'} is {value!r:.1500}, and should be {pattern!r:.1500}"


def _is_same(one, other):
    """As `==`, but NaN is itself, and true is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_is_same, one, other))
    if isinstance(one, float) and isinstance(other, float) and math.isnan(one):
        return math.isnan(other)
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _holds(values, pattern):
    return any(mismatch(pattern, each) is None for each in values)


def _on_list(test):
    return lambda argument, value: isinstance(value, list) and test(argument, value)


TESTS = {
    "$exactly": _is_same,
    "$not": lambda pattern, value: value != ABSENT and mismatch(pattern, value) is not None,
    "$has": _on_list(lambda patterns, values: all(_holds(values, each) for each in patterns)),
    "$lacks": _on_list(lambda patterns, values: not any(_holds(values, each) for each in patterns)),
    "$count": _on_list(lambda count, values: len(values) == count),
    "$keys": lambda keys, value: isinstance(value, dict) and list(value) == keys,
    "$at_most": lambda most, value: isinstance(value, int | float) and value <= most,
    "$parsed": lambda pattern, text: isinstance(text, str) and mismatch(pattern, json.loads(text)) is None,
}
