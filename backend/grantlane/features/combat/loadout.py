"""The team that a stored save fields. Under `server` authority, an item counts by the server's own record."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import msgspec
from msgspec import Raw

from grantlane.base.document import numbers
from grantlane.base.document.change import Change
from grantlane.base.document.model import Document, Value
from grantlane.base.document.pointer import Path
from grantlane.base.document.text import string_in
from grantlane.base.errors import Refusal
from grantlane.config import bounds
from grantlane.config.model import NAME_PATTERN, Descriptor, Item
from grantlane.core import facade
from grantlane.core.facade import Locked
from grantlane.core.inventory.table import Entries
from grantlane.features.combat.errors import NO_TEAM
from grantlane.features.combat.section import Fighters, Saved, Stats
from grantlane.rules import Team, Unit

# How far into the team's array to look for units, past its empty places.
_PLACES = 100
_KEY_BYTES = 1000


@dataclass
class _Claim:
    """What the save says of an object."""

    uid: str | None
    id: str | None


@dataclass
class _Member:
    itself: _Claim
    gear: list[tuple[Descriptor, _Claim]]
    # From numbers in the save.
    gains: Counter[str]


async def required_team(tx: Locked) -> Team:
    if team := await team_of(tx):
        return team
    raise Refusal(NO_TEAM, "the stored save has no unit that can fight; save first")


async def team_of(tx: Locked) -> Team | None:
    rules, inventory = tx.game.get(Fighters), tx.game.inventory
    assert rules is not None
    await facade.lock_realm(tx)
    uid = inventory.uid if inventory else "uid"
    paths = [rules.team[:-1], *rules.saved, *([rules.tactics] if rules.tactics else [])]
    members, tactics = (await facade.look(tx, paths, lambda document: _read(document, rules, uid))).found
    entries = Entries(tx)
    if by_records := bool(inventory and inventory.authority == "server"):
        claims = [claim for each in members for claim in (each.itself, *(claim for _, claim in each.gear))]
        await entries.load(claim.uid for claim in claims if claim.uid)

    def item_of(claim: _Claim) -> Item | None:
        if not by_records:
            return tx.game.items.get(claim.id or "")
        # Taken out, so that a doubled uid counts once.
        entry = entries.pop(claim.uid or "", None)
        return entry.as_minted() if entry and not entry.dead else None

    units = []
    for member in members:
        own = item_of(member.itself)
        if (own and not rules.unit.matches(own)) or (by_records and member.itself.uid and not own):
            continue
        gear = [item for wanted, claim in member.gear if (item := item_of(claim)) and wanted.matches(item)]
        stats = Counter(rules.base)
        stats.update(member.gains)
        for item in [own, *gear] if own else gear:
            for name, each in rules.attrs.items():
                stats.update(_times(each, item.attrs.get(name)))
        bounded = {name: max(0, min(stats[name], bounds.STAT)) for name in rules.base}
        units.append(Unit(own.id if own else _shown(member.itself.id), bounded, [item.id for item in gear]))
    return Team(units[: rules.size], tactics) if units else None


def _read(document: Document | None, rules: Fighters, uid: str) -> tuple[list[_Member], dict[str, Any]]:
    if document is None:
        return [], {}

    def inside(value: Value | None, path: Path) -> Value | None:
        for token in path:
            value = None if value is None else document.member(value, token)
        return value

    def claim(value: Value | None) -> _Claim:
        return _Claim(_key(inside(value, (uid,))), _key(inside(value, ("id",))))

    def gains(value: Value, saved: Mapping[Path, Saved]) -> Counter[str]:
        total = Counter[str]()
        for path, each in saved.items():
            total.update(_times(each.stats, _points(inside(value, path), each.most)))
        return total

    members, shared = [], gains(document.root, rules.saved)
    for each in Change(document, None, document.root).at(rules.team)[:_PLACES]:
        if each.new is not None and _is_object(each.new):
            own = gains(each.new, rules.unit_saved)
            own.update(shared)
            gear = [(wanted, claim(inside(each.new, path))) for path, wanted in rules.gear.items()]
            members.append(_Member(claim(each.new), gear, own))
    return members, _tactics(document, document.at(rules.tactics) if rules.tactics else None)


def _is_object(value: Value) -> bool:
    return memoryview(value)[0] == ord("{") if isinstance(value, Raw) else value.is_object


def _key(value: Value | None) -> str | None:
    """A string, or a number as it is spelled."""
    if not isinstance(value, Raw) or len(value) > _KEY_BYTES:
        return None
    text = (
        bytes(value).decode() if numbers.number_in(value) and string_in(value) is None else string_in(value)
    )
    return text if text and text.isprintable() else None


def _shown(name: str | None) -> str | None:
    """Other players get this id, and only the save vouches for it."""
    return name if name and re.match(NAME_PATTERN, name) else None


def _points(value: Value | None, most: int) -> int:
    exact = numbers.number_in(value)
    if exact is None or exact.sign <= 0 or exact.exponent <= 0:
        return 0
    if exact.exponent > len(str(most)):
        return most
    return min(int(Decimal(f"0.{exact.digits}e{exact.exponent}")), most)


def _times(stats: Stats, points: object) -> dict[str, int]:
    if isinstance(points, bool) or not isinstance(points, int | float):
        return {}
    return {
        name: math.floor(gain * max(-bounds.STAT, min(points, bounds.STAT))) for name, gain in stats.items()
    }


def _tactics(document: Document, value: Value | None) -> dict[str, Any]:
    if value is None or len(text := document.text(value)) > bounds.TACTICS_BYTES:
        return {}
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except msgspec.DecodeError:
        return {}
