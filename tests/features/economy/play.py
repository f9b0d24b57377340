"""A game with every part of the economy, and short ways to play it."""

from tests.core.inventory.games import game
from tests.support.client import key, ok

ECONOMY = """
[currencies.crowns]
premium = true

[[claims.dismantle]]
currency = { gold = 3 }

[[hatch]]
egg = { lane = "egg" }
gives = [{ item = "cellar-rat" }, { item = "ember-newt" }, { item = "gargoyle", weight = 0 }]

[[breed]]
parents = ["cellar-rat", "ember-newt"]
seconds = 600
gives = "nest-egg"
price = { gold = 10 }

[shop]
club = { price = { gold = 3 }, items = "oak-club", extra = { xp = 2 } }
cloak = { price = { gold = 1 }, items = "scouts-cloak", stock = 5 }
deal = { price = { gold = 1 }, items = "oak-club", stock = 1, every = "day" }
local = { price = {}, items = "oak-club", stock = 1, per = "realm" }
mixed = { price = { gems = 1, gold = 8 }, items = "oak-club", stock = 1 }
gated = { price = { gold = 1 }, items = "oak-club", requires = { "/maxFloor" = 3 } }
ore = { price = { gold = 1 }, currency = { ore = 10 } }
gilded = { price = { crowns = 30 }, items = "gilded-egg" }

[rewards]
once = { currency = { gold = 20 }, items = "oak-club" }
medal = { currency = { gems = 1 } }
day = { every = "day", currency = { gold = 1 } }
week = { every = "week", currency = { gold = 1 } }
month = { every = "month", currency = { gold = 1 } }
chest = { cooldown = 3600, currency = { gold = 1 } }
quest = { requires = { "/maxFloor" = 3 }, currency = { gold = 1 } }
fleeting = { items = "nest-egg", expires_in = 60 }
away = { offline = { seconds = 60, cap = 600 }, currency = { gold = 1 }, extra = { xp = 2 } }
"""
GAME = game("server") + ECONOMY


def post(player, route, **fields):
    return player.request("POST", f"/api/{route}", {"epoch": player.epoch, "request_id": key(), **fields})


def buy(player, offer, **fields):
    return post(player, "shop/buy", offer=offer, **fields)


def claim(player, name, **fields):
    return post(player, f"claim/{name}", **fields)


def hatch(player, egg, **fields):
    return post(player, "hatch", uid=egg["uid"], **fields)


def dismantle(player, *items, **fields):
    return post(
        player, "dismantle", **{"base_ver": player.ver, "uids": [each["uid"] for each in items]} | fields
    )


def granted(response):
    return ok(response)["grant"]


def elsewhere(player, api):
    """The same client, epoch and all, reaching another server."""
    same = api.player(player.device, player.realm, opened=False)
    same.epoch, same.ver = player.epoch, player.ver
    return same


def outcomes(responses):
    return sorted(each.json().get("code", "ok") for each in responses)
