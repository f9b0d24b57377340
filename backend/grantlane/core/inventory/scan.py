"""Find the items in a save, reading only the runs that changed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, cast

import msgspec
from msgspec import Raw

from grantlane.base.document import nodes
from grantlane.base.document.change import Change
from grantlane.base.document.model import Document, Value
from grantlane.base.document.pointer import ANY, Path
from grantlane.base.document.text import BACKSLASH, string_in
from grantlane.config.model import InventoryRules
from grantlane.platform.web.fields import KEY_LENGTH

# Engines that read every JSON number as a float write the uid 7 back as 7.0.
_WHOLE = re.compile(rb"(-?[0-9]+)\.0+")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NO_UID = Raw(b"null")
# Stands for any uid that cannot be a key of the item table.
UNUSABLE = ""


class Sighting(NamedTuple):
    # The bag or the slot.
    place: Path
    state: Raw


@dataclass(slots=True)
class Moves:
    # How many more copies the new save holds than the old one. No uid has 0.
    delta: dict[str, int] = field(default_factory=dict)
    # A copy from the changed stretches of the old save, and of the new. Of several, it is the first of the
    # longest: a stray duplicate tends to come later, and to lack what the player added to the original.
    old: dict[str, Sighting] = field(default_factory=dict)
    new: dict[str, Sighting] = field(default_factory=dict)
    unusable: int = 0


def moves(change: Change, rules: InventoryRules) -> Moves:
    found = Moves()
    read_uid = _uid_reader(rules.uid)
    counts: dict[str, int] = {}
    for place, old, new in _candidates(change, rules):
        for members, step, sightings in ((old, -1, found.old), (new, 1, found.new)):
            for member in members:
                if (uid := read_uid(member)) is not None:
                    counts[uid] = counts.get(uid, 0) + step
                    if uid not in sightings or len(member) > len(sightings[uid].state):
                        sightings[uid] = Sighting(place, member)
    found.unusable = counts.pop(UNUSABLE, 0)
    found.delta = {uid: count for uid, count in counts.items() if count}
    return found


def census(document: Document | None, rules: InventoryRules) -> Moves:
    """Every item of a save, as if all had just arrived."""
    return moves(Change(document, None, document.root), rules) if document else Moves()


def whereabouts(document: Document, rules: InventoryRules) -> Iterator[tuple[str, Path, bool]]:
    """Each copy's uid, its exact path, and whether that is a slot."""
    whole = Change(document, None, document.root)
    read_uid = _uid_reader(rules.uid)
    for pattern in [*((*bag, ANY) for bag in rules.bags), *rules.slots]:
        for each in whole.at(pattern):
            if each.new is not None and (uid := read_uid(document.raw(each.new))):
                yield uid, each.path, pattern in rules.slots


def _candidates(change: Change, rules: InventoryRules) -> Iterator[tuple[Path, list[Raw], list[Raw]]]:
    """For each bag or slot that changed: its path, and values from its old and its new side."""
    for bag in rules.bags:
        for each in change.at(bag, ordered=False):
            if not each.is_alike_at((ANY, rules.uid)):
                yield each.path, *each.members()
    for slot in rules.slots:
        for each in change.at(slot, ordered=False):
            yield each.path, _held(change.document, each.old), _held(change.document, each.new)


def _held(document: Document, value: Value | None) -> list[Raw]:
    return [] if value is None else [document.raw(value)]


@cache
def _uid_reader(name: str) -> Callable[[Raw], str | None]:
    """The reader gives None for a value that is no item: not an object, or with no uid, or a null one."""
    shape = msgspec.defstruct("Uid", [("uid", Raw, _NO_UID)], rename={"uid": name}, gc=False)
    decode: Callable[[Raw], Any] = msgspec.json.Decoder(shape).decode

    def read(value: Raw) -> str | None:
        if memoryview(value)[0] != ord("{"):
            return None
        # Keys are decoded as they are spelled, and some engines write even plain letters as escapes.
        if BACKSLASH in bytes(value) and isinstance(opened := nodes.split(value), nodes.Object):
            return uid_in(cast(Raw, opened.members.get(name, _NO_UID)))
        return uid_in(decode(value).uid)

    return read


def uid_in(value: Raw) -> str | None:
    """Uids compare as strings, so 7 and "7" are one."""
    text = bytes(value)
    if text == b"null":
        return None
    if text[0] == ord('"'):
        uid = text[1:-1].decode() if BACKSLASH not in text else string_in(value) or UNUSABLE
    elif text[0] in b"-0123456789":
        uid = (whole[1] if (whole := _WHOLE.fullmatch(text)) else text).decode()
    else:
        return UNUSABLE
    return UNUSABLE if len(uid) > KEY_LENGTH or (not uid.isprintable() and _UNSTORABLE.search(uid)) else uid
