"""The machine's game, and its saves as plain values. None of this uses the server's code."""

import tomllib
from collections import Counter
from copy import deepcopy
from functools import reduce
from operator import getitem

from tests.core.inventory.games import game

EXTRAS = """
[save]
grow_only = ["/tick"]
rewind_hours = 2

[save.parts]
run = ["/tick"]

[encounters.cave]
seconds = 0
drops = "cave"

# One entry, so that an example that fails does so again under another account.
[drops.cave]
entries = [{ item = "hunters-bow", currency = { gold = 2 } }]

[currencies.pearls]
premium = true

[starter]
items = ["cellar-rat", "nest-egg"]
currency = { gold = 20 }

[[hatch]]
egg = { lane = "egg" }
gives = "ember-newt"

[[breed]]
parents = [{ lane = "creature" }, { lane = "creature" }]
seconds = 2700
price = { gold = 3 }
gives = "nest-egg"

[shop]
egg = { price = { gold = 4 }, items = "nest-egg" }
deal = { price = { gold = 2 }, items = "oak-club", stock = 2, every = "day", per = "realm" }
relic = { price = { pearls = 5 }, items = "hunters-bow", stock = 3 }

# Each save moves the clock on by half an hour.
[rewards]
quest = { requires = { "/tick" = 2 }, items = "oak-club", currency = { gold = 6 } }
welcome = { currency = { gems = 2 } }
daily = { every = "day", currency = { gold = 7 } }
chest = { cooldown = 3600, expires_in = 2700, items = "nest-egg", currency = { gold = 1 } }
offline = { offline = { seconds = 2400, cap = 10_000 }, currency = { gold = 1 } }
"""
RULES = tomllib.loads(EXTRAS)


def toml(authority):
    return game(authority) + EXTRAS


def price(item):
    return {"gold": 25, "gems": 1} if item["grade"] == "rare" else {"gold": 5}


def new_save():
    return {"tick": 0, "bag": [], "stash": {}, "party": [], "grantAck": {"through": 0, "also": []}}


def uid_of(item):
    return str(item["uid"])


def spots(data):
    """Each copy of an item, as its container and its key there."""
    weapons = [(hero, "weapon") for hero in data["party"] if hero.get("weapon")]
    lists = [(data[name], index) for name in ("bag", "party") for index in range(len(data[name]))]
    return weapons + lists + [(data["stash"], name) for name in data["stash"]]


def copies(data):
    return Counter(uid_of(container[key]) for container, key in spots(data)) if data else Counter()


def take(container, key):
    if key != "weapon":
        return container.pop(key)
    item, container[key] = container[key], None
    return item


def remove(data, uids):
    while found := [(container, key) for container, key in spots(data) if uid_of(container[key]) in uids]:
        take(*found[0])


def acks(data, seq):
    return data is not None and (seq <= data["grantAck"]["through"] or seq in data["grantAck"]["also"])


def patched(data, patch):
    """For the operations of `difference` and of a dismantle. Keys come in the order that the server must keep."""
    data = deepcopy(data)
    for operation in patch:
        *parents, last = [
            int(token) if token.isdigit() else token for token in operation["path"].split("/")[1:]
        ]
        container = reduce(getitem, parents, data)
        if operation["op"] == "remove":
            del container[last]
        elif operation["op"] == "add" and isinstance(container, list):
            container.insert(last, deepcopy(operation["value"]))
        else:
            container[last] = deepcopy(operation["value"])
    return data


def difference(old, new, path=""):
    """An RFC 6902 patch. Keys here need no escapes."""
    if old == new:
        return []
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            *({"op": "remove", "path": f"{path}/{key}"} for key in old if key not in new),
            *({"op": "add", "path": f"{path}/{key}", "value": new[key]} for key in new if key not in old),
            *(each for key in new if key in old for each in difference(old[key], new[key], f"{path}/{key}")),
        ]
    if isinstance(old, list) and isinstance(new, list):
        start, old_end, new_end = 0, len(old), len(new)
        while start < min(old_end, new_end) and old[start] == new[start]:
            start += 1
        while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
            old_end, new_end = old_end - 1, new_end - 1
        removals = [{"op": "remove", "path": f"{path}/{start}"}] * (old_end - start)
        return removals + [
            {"op": "add", "path": f"{path}/{n}", "value": new[n]} for n in range(start, new_end)
        ]
    return [{"op": "replace", "path": path, "value": new}]
