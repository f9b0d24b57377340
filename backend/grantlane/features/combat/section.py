"""[fighters], and the foes of an encounter that the server fights."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from grantlane.base.document.pointer import Path, spell
from grantlane.config import bounds
from grantlane.config.descriptors import Descriptors
from grantlane.config.mistakes import suggest
from grantlane.config.model import Descriptor, Game
from grantlane.config.node import Node
from grantlane.config.paths import check_path, read_path
from grantlane.config.read_rewards import read_extra
from grantlane.config.section import Place, Reading, Section
from grantlane.config.subjects import Subject, Subjects
from grantlane.config.wording import amounts, described

Stats = Mapping[str, int]


@dataclass(frozen=True)
class Foe:
    id: str
    stats: Stats


@dataclass(frozen=True)
class Saved:
    """Stats for each point of a number in the save, of which at most `most` count."""

    most: int
    stats: Stats


@dataclass(frozen=True)
class Fighters(Section):
    """How a stored save becomes a team. `gear` and `unit_saved` have paths inside a unit."""

    KEYS = ("fighters",)

    team: Path
    size: int = 5
    realm: str = "main"
    tactics: Path | None = None
    turns: int = 30
    # What a unit that is an item must be, and what each slot may hold.
    unit: Descriptor = field(default_factory=Descriptor)
    gear: Mapping[Path, Descriptor] = field(default_factory=dict)
    base: Stats = field(default_factory=lambda: {"health": 100, "attack": 10, "defence": 0, "speed": 10})
    # By column of items.csv: stats for each point of it, on the unit and on its gear.
    attrs: Mapping[str, Stats] = field(default_factory=dict)
    saved: Mapping[Path, Saved] = field(default_factory=dict)
    unit_saved: Mapping[Path, Saved] = field(default_factory=dict)

    @classmethod
    def read(cls, root: Node, reading: Reading) -> "Fighters":
        return _read_fighters(root["fighters"], reading.stores.descriptors)

    def places(self) -> Iterator[Place]:
        for key, path in (("team", self.team), ("tactics", self.tactics)):
            if path:
                yield f"fighters.{key}", path, False
        for path in [*self.saved, *((*self.team, *inner) for inner in self.unit_saved)]:
            yield "fighters.saved", path, True

    def notes(self, game: Game) -> Iterator[str]:
        known = {name for item in game.items.values() for name in item.attrs}
        if (unknown := self.attrs.keys() - known) and not game.hooks.roll_item:
            yield f"fighters.attrs names {', '.join(sorted(unknown))}, which no row of items.csv has"
        trusted = [spell(path) for path in self.saved] + [spell(path)[1:] for path in self.unit_saved]
        if not (game.inventory and game.inventory.authority == "server"):
            trusted.append("which items a team has")
        if trusted:
            yield f"fights take the client's word for {', '.join(trusted)}"

    @classmethod
    def subjects(cls, game: Game) -> Mapping[str, Subjects]:
        return {"Fighters": _subjects(game)}


def _subjects(game: Game) -> Subjects:
    if each := game.get(Fighters):
        facts = {"team": spell(each.team), "size": each.size, "realm": each.realm, "turns": each.turns}
        facts |= {"tactics": each.tactics and spell(each.tactics), "unit": described(each.unit)}
        facts |= {f"gear at {spell(path)}": described(item) for path, item in each.gear.items()}
        facts |= {"base": amounts(each.base)} | {
            f"for each {key}": amounts(gain) for key, gain in each.attrs.items()
        }
        for whose, saved in (("save", each.saved), ("unit", each.unit_saved)):
            facts |= {
                f"for each of the {whose}'s {spell(path)}": f"{amounts(gain.stats)}, up to {gain.most:,} times"
                for path, gain in saved.items()
            }
        yield "fighters", Subject(facts)


def _read_fighters(node: Node, descriptors: Descriptors) -> Fighters:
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
    return Fighters(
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


SECTION = Fighters
