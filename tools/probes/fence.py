"""A stale or shrunken save never replaces the stored one, and an honest client can always save."""

from tools.probes import saves
from tools.probes.api import Api
from tools.probes.checks import Checks
from tools.probes.player import Player, new_key


def run(api: Api, check: Checks) -> None:
    player = Player(api)
    opened = player.open().ok()
    check.equal("a new realm has ver 0 and no data", (opened["ver"], opened["data"]), (0, None))
    data, key = saves.small(maxFloor=5), new_key()
    first = player.save(data, write_id=key).ok()
    check.equal(
        "a repeat gets the first answer",
        player.save(data, write_id=key, base_ver=0).ok(),
        first | {"replayed": True},
    )
    other = saves.small(maxFloor=6)
    check.refused(
        "its key fits no other save", player.save(other, write_id=key, base_ver=0), 422, "key_reused"
    )

    behind = player.save(other, base_ver=0)
    check.refused("an old base_ver is refused", behind, 409, "version_conflict")
    current = behind.body["current"]
    check.equal("the conflict shows the stored save", (current["ver"], current["data"]), (first["ver"], data))
    check.equal(
        "the refused save is in history", "refused" in [each["why"] for each in player.history()], True
    )

    old = player.epoch
    check.equal("a reopen shows which write landed", player.open().ok()["write_id"], key)
    check.refused("the replaced tab cannot save", player.save(other, epoch=old), 409, "stale_epoch")
    check.refused("nor patch", player.patch(saves.replace("/maxFloor", 6), epoch=old), 409, "stale_epoch")
    check.refused("nor fight", player.battle(epoch=old), 409, "stale_epoch")
    check.refused("nor force a save", player.save(other, epoch=old, force=True), 409, "stale_epoch")
    status = player.send("GET", "/api/save/status", epoch=old).ok()
    check.equal("it can learn that without uploading", status["stale"], True)

    fell = player.save(saves.small(maxFloor=4))
    check.refused("progress cannot fall", fell, 409, "regression")
    check.equal("the refusal names the path", fell.body["path"], "/maxFloor")
    check.refused("nor vanish", player.patch({"op": "remove", "path": "/playerXp"}), 409, "regression")
    half = player.patch(saves.replace("/maxFloor", 9), saves.replace("/absent", 1))
    check.refused("a patch that fails halfway is refused", half, 422, "bad_patch")
    stored = player.load()
    check.equal("no refusal changed the save", (stored["ver"], stored["data"]), (first["ver"], data))

    check.equal("the tab that holds the realm can save", player.save(other).status, 200)
    replaced = player.ver
    check.equal("`force` allows a fresh start", player.save(saves.small(), force=True).status, 200)
    kept = [each["ver"] for each in player.history() if each["why"] == "force"]
    check.equal("the save that it replaced is in history", kept, [replaced])
    stranger = Player(api)
    check.refused(
        "an epoch is no use to another account", stranger.save(data, epoch=player.epoch), 409, "stale_epoch"
    )
