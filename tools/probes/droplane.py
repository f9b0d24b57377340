"""A drop arrives exactly once, whatever is lost on the way."""

from tools.probes import saves
from tools.probes.api import Api
from tools.probes.checks import Checks
from tools.probes.player import Player, new_key


def run(api: Api, check: Checks) -> None:
    player = Player(api)
    player.open()
    player.save(saves.small()).ok()
    event = new_key()
    won = player.battle(event_id=event).ok()
    drop = won["grant"]
    check.equal("a first win is credited and drops an item", (won["credited"], len(drop["items"])), (True, 1))
    uid, gold = drop["items"][0]["uid"], drop["currency"]["gold"]
    check.equal("its gid names the event", drop["gid"], f"drop:{event}")
    check.equal("its gold is credited at mint", player.gold(), gold)
    check.equal(
        "a repeat gets the first answer", player.battle(event_id=event).ok(), won | {"replayed": True}
    )
    check.refused("its key fits no other battle", player.battle(event_id=event, won=False), 422, "key_reused")
    check.equal("the drop is pending, once", player.pending(), [drop])
    check.equal("polling does not use it up", player.pending(), [drop])
    check.equal("`after` skips it", player.pending(after=drop["seq"]), [])

    player.open()
    check.equal("a client that died before saving is offered it again", player.pending(), [drop])
    check.equal("a save without the ack leaves it pending", player.save(saves.small()).ok()["pending"], 1)
    early = saves.small(grantAck={"through": drop["seq"] + 1})
    check.refused("an ack of what was never minted is refused", player.save(early), 422, "bad_ack")
    data = saves.drained(saves.small(), [drop])
    check.equal(
        "the save that acks it ends the offer", (player.save(data).ok()["pending"], player.pending()), (0, [])
    )
    check.equal("exactly one copy is held", player.held(), {uid: 1})

    first, second = (player.gift(each).ok()["grant"] for each in ("oak-club", "warm-egg"))
    ack = {"through": drop["seq"], "also": [second["seq"]]}
    player.save(saves.drained(data, [second]) | {"grantAck": ack}).ok()
    check.equal("`also` acks a grant out of order", player.pending(), [first])
    again = player.gift("oak-club", gid=first["gid"]).ok()
    check.equal("an ops gid mints once", again, {"grant": first, "replayed": True})

    before = min(player.history(), key=lambda version: version["id"])
    player.ops("rollback", {"request_id": new_key(), "id": before["id"]}).ok()
    data = player.open().ok()["data"]
    offered = player.pending()
    check.equal("a rollback takes the acks with it", offered, [drop, first, second])
    player.save(saves.drained(data, offered)).ok()
    check.equal("each item is then held once", player.held(), dict.fromkeys(saves.uids_in(offered), 1))
    check.equal("and the gold was paid once", player.gold(), gold)

    locked = player.battle(encounter="floor-10").ok()
    check.equal(
        "a floor not yet reached drops nothing", (locked["reason"], locked["grant"]), ("locked", None)
    )
