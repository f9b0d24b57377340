"""The monolith, the parts and the watermark move together, under every writer."""

from tools.probes import saves
from tools.probes.api import Api, Json, compact
from tools.probes.checks import Checks
from tools.probes.player import Player, new_key

# What parsing and encoding again would change.
_SPELLINGS = rb'"z":1.0,"a":1E+3,"big":12345678901234567890123,"nul":"\u0000","cut":"\ud83d"'


def run(api: Api, check: Checks) -> None:
    player = Player(api)
    player.open()
    text = compact(saves.large())[:-1] + b"," + _SPELLINGS + b"}"
    envelope = compact({"epoch": player.epoch, "base_ver": 0, "write_id": new_key()})
    player.ver = player.send("POST", "/api/save", envelope[:-1] + b',"data":' + text + b"}").ok()["ver"]
    check.equal("a save comes back byte for byte", _is_stored(player, text), True)
    parts = _in_step(player, check, "a whole save")["parts"]
    names = {part["name"] for part in parts}
    check.equal(
        "it is cut by the game's groups, and by size",
        (names > {"run", "party"}, len(names) > 3),
        (True, True),
    )

    player.patch(saves.replace("/run/hp", 29)).ok()
    patched = text.replace(b'"hp":30', b'"hp":29')
    check.equal("a patch keeps every other byte", _is_stored(player, patched), True)
    check.equal("it writes only the part that changed", _written(_in_step(player, check, "a patch")), ["run"])

    data = saves.large()
    player.save(data).ok()
    data["party"][0]["xp"] = 5
    player.save(data).ok()
    check.equal("so does a whole upload", _written(_in_step(player, check, "an upload")), ["party"])

    first = min(player.history(), key=lambda version: version["id"])
    rolled = player.ops("rollback", {"request_id": new_key(), "id": first["id"]}).ok()
    check.equal("a rollback raises ver", rolled["ver"] > player.ver, True)
    check.equal("it brings the old bytes back", _is_stored(player, text), True)
    before = _in_step(player, check, "a rollback")
    check.refused("it retires the epoch", player.save(data, base_ver=rolled["ver"]), 409, "stale_epoch")

    player.ops("reset", {"request_id": new_key()}).ok()
    after = _in_step(player, check, "a reset")
    rose = (after["ver"] > before["ver"], after["generation"] > before["generation"])
    check.equal("it raises ver and the generation", rose, (True, True))
    check.equal("it leaves no part and no save", (after["parts"], player.open().ok()["data"]), ([], None))
    player.save(saves.small()).ok()
    _in_step(player, check, "the next generation's first save")
    check.equal(
        "no part was ever rebuilt", player.flags().keys() & {"watermark_behind", "part_damaged"}, set()
    )


def _is_stored(player: Player, text: bytes) -> bool:
    return b'"data":' + text in player.send("GET", "/api/save").response.content


def _in_step(player: Player, check: Checks, writer: str) -> Json:
    tables = player.ops("parts").ok()
    monolith = {"ver": tables["ver"], "generation": tables["generation"]}
    check.equal(f"the watermark matches after {writer}", tables["watermark"], monolith)
    return tables


def _written(tables: Json) -> list[str]:
    return [part["name"] for part in tables["parts"] if part["ver"] == tables["ver"]]
