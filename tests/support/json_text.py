"""Random JSON as text, spelled in all the ways that clients spell it, and random patches for it."""

import json

NUMBERS = ["0", "-0", "1", "17", "1.0", "1.50", "1e2", "1E+2", "-3.8e286", "1e999", "9" * 30, "0.1e-7"]
STRINGS = [
    '""', '"a"', '"é"', r'"\u00e9"', r'"\u00E9"', r'"\/"', '"/"', r'"\u0000"', r'"\ud83d"', r'"\ude00x"',
    r'"\ud83d\ude00"', r'"\\u0001"', r'"\u0001"', r'"\u0002"', r'"\u00030000"', r'"\\"', r'"\\/"', r'"\""',
    r'"\n\t"', '"[{,"', '"]}"', '"~0"', '"~"', '"-"', '"*"', '"0"', '"a b"', '"\u2028"', r'"\\\u0041"',
]  # fmt: skip


def value(rng, size):
    """Compact text of about `size` scalars."""
    if size <= 1:
        return rng.choice([*NUMBERS, *STRINGS, "true", "false", "null", "[]", "{}", str(rng.random())])
    return an_object(rng, size) if rng.random() < 0.5 else "[" + ",".join(_members(rng, size)) + "]"


def an_object(rng, size):
    members = {}
    for number, member in enumerate(_members(rng, size)):
        key = rng.choice(STRINGS) if rng.random() < 0.3 else f'"k{number}"'
        members.setdefault(json.loads(key), f"{key}:{member}")
    return "{" + ",".join(members.values()) + "}"


def _members(rng, size):
    while size > 0:
        share = rng.choice([1, 1, 1, 3, max(1, size // 2)])
        size -= share
        yield value(rng, share if size else 1)


def pointers(data, prefix=""):
    yield prefix, data
    members = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, member in members:
        yield from pointers(member, f"{prefix}/{str(key).replace('~', '~0').replace('/', '~1')}")


def operation(rng, data):
    """One operation, as text, that nearly always applies to `data`."""
    places = list(pointers(data))

    def existing():
        return rng.choice(places[1:] or [("/none", None)])[0]

    def vacant():
        path, container = rng.choice([each for each in places if isinstance(each[1], dict | list)])
        if isinstance(container, list):
            return f"{path}/{rng.choice(['-', rng.randint(0, len(container))])}"
        key = rng.choice([json.loads(rng.choice(STRINGS)), f"k{rng.randint(0, 30)}"])
        return f"{path}/{key.replace('~', '~0').replace('/', '~1')}"

    op = rng.choice(["add", "add", "remove", "replace", "replace", "move", "copy"])
    path = json.dumps(existing() if op in ("remove", "replace") else vacant())
    supplied = value(rng, rng.choice([1, 1, 4, 40]))
    return f'{{"op":"{op}","path":{path},"from":{json.dumps(existing())},"value":{supplied}}}'


class Number(str):
    """A number that remembers its spelling, and is equal to no string."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        return isinstance(other, Number) and str.__eq__(self, other)


def load(text):
    return json.loads(text, parse_int=Number, parse_float=Number)


def ordered(data):
    """A form in which key order counts."""
    if isinstance(data, dict):
        return ("object", [(key, ordered(member)) for key, member in data.items()])
    return [ordered(member) for member in data] if isinstance(data, list) else data
