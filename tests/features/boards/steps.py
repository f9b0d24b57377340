"""A game with a board of each kind, and ways to read them."""

from tests.support.client import key, ok

GAME = """
[save]
name = "/hero"

[season]
start = 2030-01-01
days = 10

[encounters.rat]
seconds = 0
[encounters.ogre]
seconds = 0
[encounters.gate]
requires = { "/never" = 1 }

[boards]
best = { kind = "best", client = true }
fastest = { kind = "best", order = "ascending", client = true, least = 1, most = 600 }
latest = { kind = "latest", client = true }
sum = { kind = "sum", client = true }
stars = { kind = "average", prior = 4.2, weight = 20, client = true }
heat = { kind = "heat", half_life_days = 3, client = true }
wins = { kind = "sum", battles = { rat = 1, ogre = 5, gate = 100 } }
floors = { kind = "best", path = "/run/floor" }
gold = { kind = "latest", path = "/gold" }
daily = { kind = "heat", period = "day", keep = 2, client = true }
seasonal = { kind = "sum", period = "season", client = true }

[boards.weekly]
kind = "sum"
period = "week"
client = true
rewards = [{ top = 3, currency = { gold = 10 } }, { top = 1, items = "oak-club", currency = { gold = 100 } }]
"""


def submit(player, board, score, **fields):
    body = {"epoch": player.epoch, "request_id": key(), "score": score}
    return player.request("POST", f"/api/boards/{board}", body | fields)


def scoring(api, board, *scores):
    """A new player for each score, who scores in this order."""
    players = [api.player() for _ in scores]
    for player, score in zip(players, scores, strict=True):
        ok(submit(player, board, score))
    return players


def listed(player, board, **query):
    """The whole board, page by page."""
    pages = [player.get(f"/api/boards/{board}", **{"limit": 100} | query)]
    while cursor := pages[-1]["next"]:
        pages.append(player.get(f"/api/boards/{board}", **{"limit": 100} | query, cursor=cursor))
    entries = [entry for page in pages for entry in page["entries"]]
    assert [entry["rank"] for entry in entries] == list(range(1, len(entries) + 1))
    return entries


def order(board, players, **query):
    """The board as indices into `players`, having checked that each one's own rank agrees with it."""
    entries, accounts = listed(players[0], board, **query), [player.account for player in players]
    for entry in entries:
        own = players[accounts.index(entry["account_id"])].get(f"/api/boards/{board}/me", **query)
        assert (own["me"], own["total"]) == (entry, len(entries))
    return [accounts.index(entry["account_id"]) for entry in entries]


def score_of(player, board, **query):
    return (player.get(f"/api/boards/{board}/me", **query)["me"] or {}).get("score")


def rows(response):
    ok(response)
    return int(response.headers["grantlane-cost"].split(",")[0].removeprefix("rows="))
