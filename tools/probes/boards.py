"""Scores count once and rank true, and a tile has one buyer."""

from tools.probes import saves
from tools.probes.api import Api, Json
from tools.probes.checks import Checks
from tools.probes.player import Player, new_key


def run(api: Api, check: Checks) -> None:
    """Its players delete their accounts at the end, and so leave the boards as they were."""
    first, second = Player(api), Player(api)
    try:
        _boards(first, second, check)
        _tiles(first, second, check)
    finally:
        for player in (first, second):
            player.ops("delete", {"confirm": player.account})


def _me(player: Player, board: str) -> Json:
    return player.send("GET", f"/api/boards/{board}/me").ok()["me"] or {}


def _boards(first: Player, second: Player, check: Checks) -> None:
    for player in (first, second):
        player.open()
        player.save(saves.small(maxFloor=7)).ok()
    event = new_key()
    for _ in range(2):
        first.battle(event_id=event, encounter="floor-3").ok()
    first.battle(won=False).ok()
    check.equal("a credited win scores, once", _me(first, "climbers").get("score"), "3")
    own = _me(second, "floors")
    check.equal("a save scores, under its hero's name", (own.get("score"), own.get("name")), ("7", "Probe"))
    first.patch(saves.replace("/playerXp", 11)).ok()
    ranks = _me(first, "floors")["rank"], _me(second, "floors")["rank"]
    check.that("a tie goes to whoever was first", ranks[0] < ranks[1], f"their ranks are {ranks}")
    around = second.send("GET", "/api/boards/floors/around", limit=3).ok()
    check.that("a player is among those around them", around["me"] in around["entries"], str(around))
    check.refused(
        "a client cannot score where it may not", first.ask("boards/climbers", score=9), 403, "forbidden"
    )
    check.equal("an average starts from its prior", first.ask("boards/stars", score=2.1).ok()["score"], "4.1")
    first.ops("ban", {"reason": "a probe"}).ok()
    near = second.send("GET", "/api/boards/floors/around", limit=100).ok()["entries"]
    check.equal("a banned player leaves", [each for each in near if each["account_id"] == first.account], [])
    first.ops("unban", {}).ok()


def _tiles(first: Player, second: Player, check: Checks) -> None:
    for player in (first, second):
        player.gift(currency={"gold": 100}).ok()
    tile, gold = second.free_tile(), second.gold()
    second.ask("tiles/reserve", tiles=[tile]).ok()
    held_off = first.ask("tiles/take", tiles=[tile], max_price=10)
    check.refused("a reservation holds others off", held_off, 409, "tile_unavailable")
    key = new_key()
    for _ in range(2):
        second.ask("tiles/take", tiles=[tile], max_price=10, request_id=key).ok()
    check.equal("a tile is paid for once", second.gold(), gold - 10)
    late = first.ask("tiles/take", tiles=[tile], max_price=10)
    check.refused("nobody pays more than they named", late, 409, "price_rose")
    taken = first.ask("tiles/take", tiles=[tile], max_price=50).ok()
    check.equal("taking resets heat to the price", (taken["price"], taken["tiles"][0]["heat"]), (15, 15))
    lost = second.send("GET", "/api/tiles/mine").ok()["lost"]
    check.equal("the former holder is told", [each["tile"] for each in lost], [tile])
