"""Absence is not destruction, and dead is final."""

from tools.probes import saves
from tools.probes.api import Api, Json
from tools.probes.checks import Checks
from tools.probes.player import Player


def run(api: Api, check: Checks) -> None:
    for case in (_missing, _claimed, _duplicated, _forged):
        player = Player(api)
        player.open()
        data = saves.drained(saves.small(), [player.gift("rusty-sword").ok()["grant"]])
        data["bag"][0]["level"] = 7
        player.save(data).ok()
        case(player, check, data, data["bag"][0])


def _missing(player: Player, check: Checks, data: Json, sword: Json) -> None:
    uid = sword["uid"]
    origin = player.ops("inv").ok()["rows"][0]["origin"]
    player.save(data | {"bag": [], "party": [{"name": "Wisp", "weapon": sword}]}).ok()
    check.equal("a move to a slot changes nothing", (player.held(), player.tombs()), ({uid: 1}, {}))
    check.equal("a save that lost an item is accepted", player.save(data | {"bag": []}).status, 200)
    tomb = player.tombs()[uid]
    check.equal(
        "its tomb is `missing`, with its last state", (tomb["reason"], tomb["state"]), ("missing", sword)
    )
    offered = player.pending()
    check.equal("it is offered again", saves.uids_in(offered), [uid])
    player.save(saves.drained(data | {"bag": []}, offered)).ok()
    check.equal("it returns as it was", player.load()["data"]["bag"], [sword])
    table = player.ops("inv").ok()
    check.equal("with its origin, and no tomb", (table["rows"][0]["origin"], table["tombs"]), (origin, []))


def _claimed(player: Player, check: Checks, data: Json, sword: Json) -> None:
    uid = sword["uid"]
    claim = [{"uid": uid, "reason": "sell"}]
    player.save(data | {"bag": []}, consume=claim).ok()
    tomb, price = player.tombs()[uid], player.gold()
    check.equal("a claim kills the uid", (tomb["reason"], tomb["dead"]), ("sell", True))
    check.equal("it pays the game's price", price, 5)
    check.equal("the item is not offered again", saves.uids_in(player.pending()), [])
    player.save(data | {"bag": []}, consume=claim).ok()
    check.equal("a second claim pays nothing", player.gold(), price)
    check.equal("and is flagged", "claim_ignored" in player.flags(), True)
    player.save(data).ok()
    check.equal("a dead uid in a save is sent in `removes`", _removes(player), [uid])
    check.equal("it stays dead", (player.held(), player.tombs()[uid]["dead"]), ({}, True))


def _duplicated(player: Player, check: Checks, data: Json, sword: Json) -> None:
    doubled = data | {"bag": [sword, sword]}
    player.save(doubled).ok()
    offered, uid = player.pending(), sword["uid"]
    check.equal(
        "a doubled uid gets `removes` and one copy",
        (_removes(player), saves.uids_in(offered)),
        ([uid], [uid]),
    )
    player.save(saves.drained(doubled, offered)).ok()
    check.equal("one copy is left", (player.held(), player.pending()), ({uid: 1}, []))


def _forged(player: Player, check: Checks, data: Json, sword: Json) -> None:
    fake = {"uid": "never-minted", "id": "spire-drake"}
    forged = data | {"bag": [sword, fake]}
    player.save(forged).ok()
    check.equal("a save with a forged uid is stored unedited", player.load()["data"], forged)
    check.equal("the uid gets a tomb with its state", player.tombs()[fake["uid"]]["state"], fake)
    check.equal(
        "a flag and `removes`", ("item_forged" in player.flags(), _removes(player)), (True, [fake["uid"]])
    )
    player.save(data, consume=[{"uid": fake["uid"], "reason": "sell"}]).ok()
    check.equal("selling it pays nothing", player.gold(), 0)


def _removes(player: Player) -> list[str]:
    return [uid for grant in player.pending() for uid in grant["removes"]]
