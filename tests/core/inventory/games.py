"""A game with every kind of place that an item can be in, and short ways to play it."""

from tests.support.client import key, ok

PLACES = """
bags = ["/bag", "/party", "/stash", "/party/*/pack"]
slots = ["/party/*/weapon", "/worn/*"]
"""

REWARDS = """
[currencies.gems]
account_wide = true

[[claims.sell]]
item = { grade = "rare" }
currency = { gold = 25, gems = 1 }

[[claims.sell]]
currency = { gold = 5 }

[[claims.melt]]
item = { lane = "armor" }
currency = { ore = 2 }
"""


def game(authority, places=PLACES):
    """An `authority` of None gives a game with no [inventory]."""
    return (f'[inventory]\nauthority = "{authority}"\n{places}' if authority else "") + REWARDS


def ack(through, *also):
    return {"grantAck": {"through": through, "also": list(also)}}


def holding(player, *ids):
    """Mint these as grant 1, store a save with them in its bag, and return the items."""
    items = player.gift(*ids)["items"]
    ok(player.save({"bag": items, **ack(1)}))
    return items


def sell(*items, reason="sell"):
    return [{"uid": item["uid"], "reason": reason} for item in items]


def uids(items):
    return [item["uid"] for item in items]


def held(player):
    return {row["uid"]: row["copies"] for row in player.inventory()["rows"]}


def tombs(player):
    return {tomb["uid"]: tomb["reason"] for tomb in player.inventory()["tombs"]}


def offered(player):
    """Each pending grant's `removes`, and the uids of its items."""
    return [(grant["removes"], uids(grant["items"])) for grant in player.pending()]


def roll_back(player, ver):
    """To the kept version with this `ver`. Returns the save that the player then opens."""
    version = next(each for each in player.history() if each["ver"] == ver and each["why"] != "refused")
    ok(player.ops("rollback", {"request_id": key(), "id": version["id"]}))
    return player.open()["data"]


def reset(player):
    ok(player.ops("reset", {"request_id": key()}))
    player.open()
