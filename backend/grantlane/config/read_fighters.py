"""[fighters], and the foes of an encounter that the server fights."""

import json
from collections.abc import Collection

from grantlane.base.document.pointer import Path
from grantlane.config import bounds
from grantlane.config.descriptors import Descriptors
from grantlane.config.mistakes import suggest
from grantlane.config.model import Descriptor, Fighters, Foe, Saved, Stats
from grantlane.config.node import Node
from grantlane.config.paths import check_path, read_path
from grantlane.config.read_rewards import read_extra


def read_fighters(node: Node, descriptors: Descriptors) -> Fighters | None:
    node.allow("team", "size", "realm", "tactics", "turns", "unit", "gear", "base", "attrs", "saved")
    node.require(team='where the save has its units, such as "/party/*"')
    default = Fighters(())
    base = {
        **default.base,
        **{name: each.integer(0, 0, bounds.STAT) for name, each in node["base"].named(bounds.STATS)},
    }
    saved: dict[bool, dict[Path, Saved]] = {True: {}, False: {}}
    for text, member in node["saved"].members(bounds.STATS):
        member.require(most="the most points that count, since a save can say anything")
        gain = Saved(member["most"].integer(0, 1, bounds.STAT), _read_stats(member, base, "most"))
        saved[text.startswith("/")][_inner_path(member, text)] = gain
    if len(realm := node["realm"].text() or default.realm) > 64 or not realm.isprintable():
        node["realm"].refuse("a realm is 1 to 64 printable characters")
    fighters = Fighters(
        team=read_path(node["team"]) or (),
        size=node["size"].integer(default.size, 1, bounds.UNITS),
        realm=realm,
        tactics=read_path(node["tactics"], single=True),
        turns=node["turns"].integer(default.turns, 1, bounds.TURNS),
        unit=descriptors.read(node["unit"]) or Descriptor(),
        gear={
            _inner_path(member, text): descriptors.read(member) or Descriptor()
            for text, member in node["gear"].members(bounds.STATS)
        },
        base=base,
        attrs={name: _read_stats(member, base) for name, member in node["attrs"].members(bounds.STATS)},
        saved=saved[True],
        unit_saved=saved[False],
    )
    return fighters if node.given else None


def _inner_path(node: Node, text: str) -> Path:
    return check_path(node, f"/{text.removeprefix('/')}", single=True) or ()


def _read_stats(node: Node, known: Collection[str], *others: str) -> Stats:
    stats = {}
    for name, member in node.members(bounds.STATS + len(others)):
        if name in known:
            stats[name] = member.integer(0, -bounds.STAT, bounds.STAT)
        elif name not in others:
            member.refuse(f"is no stat of fighters.base{suggest(name, known)}")
    return stats


def read_foes(encounter: Node, fighters: Fighters | None) -> tuple[Foe, ...]:
    if encounter["resolved"].word(("client", "server")) != "server":
        for key in ("foes", "tactics"):
            if encounter[key].given and encounter["resolved"].value in (None, "client"):
                encounter[key].refuse('needs resolved = "server"')
        return ()
    if fighters is None:
        encounter["resolved"].refuse("needs [fighters], which says how a save becomes a team")
        return ()
    if not encounter["foes"].value:
        encounter["foes"].refuse(
            'is required: whom to fight, such as [{ id = "rat", health = 20, attack = 3 }]'
        )
    return tuple(
        Foe(foe["id"].text() or "foe", {**fighters.base, **_read_stats(foe, fighters.base, "id")})
        for foe in encounter["foes"].elements(bounds.UNITS)
    )


def read_tactics(node: Node) -> dict[str, object]:
    tactics = read_extra(node)
    if len(json.dumps(tactics)) > bounds.TACTICS_BYTES:
        node.refuse(f"is over {bounds.TACTICS_BYTES:,} bytes as JSON")
    return tactics
