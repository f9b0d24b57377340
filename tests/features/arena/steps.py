from tests.support.client import key, ok

GAME = """
[save]
name = "/hero"

[inventory]
authority = "server"
bags = ["/bag", "/party"]
slots = ["/party/*/weapon"]

[fighters]
team = "/party/*"
size = 3
tactics = "/tactics"
unit = { lane = "creature" }
gear = { weapon = { lane = "weapon" } }
base = { health = 200 }
attrs.power = { attack = 1, health = 2 }
saved = { "/might" = { most = 1000, attack = 1 }, level = { most = 5, speed = 2 } }

[arena]
tickets = 3
rewards = [{ rating = 1600, currency = { gold = 100 } }, { rating = 0, currency = { gold = 5 } }]

[boards.arena]
kind = "latest"
period = "week"
rating = "arena"

[encounters.rats]
resolved = "server"
seconds = 100
drops = "gold"
foes = [{ id = "rat", health = 30 }, { id = "rat", attack = 30 }]

[drops.gold]
entries = [{ currency = { gold = 1 } }]
"""


def ask(player, door, **body):
    return player.request("POST", f"/api/arena/{door}", body)


def fighter(api, might=0, *, enters=True, **more):
    player = api.player()
    ok(player.save({"hero": f"Might {might}", "might": might, "party": [{"id": "hero"}], **more}))
    if enters:
        ok(ask(player, "enter"))
    return player


def offer(player, defender):
    offers = player.get("/api/arena")["opponents"]
    return next((each["offer"] for each in offers if each["player"]["account_id"] == defender.account), None)


def attack(player, defender, **fields):
    return ask(
        player,
        "attack",
        **{"request_id": key(), "offer": fields.get("offer") or offer(player, defender)} | fields,
    )


def visible(player):
    return player.get("/api/arena")["record"]["rating"]


def hidden(player):
    return ok(player.ops("arena"))["hidden_rating"]
