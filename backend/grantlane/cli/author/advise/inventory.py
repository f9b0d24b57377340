"""Proposes `[inventory]`: places whose objects share a uid field, and among which no uid repeats."""

import re
from collections import Counter
from dataclasses import dataclass, field

from grantlane.base.document.pointer import ANY, Path
from grantlane.cli.author.advise import toml
from grantlane.cli.author.advise.shape import Shape, words
from grantlane.cli.author.terminal import pointer
from grantlane.cli.author.values import OBJECT, kind_of
from grantlane.config.model import NAME_PATTERN, SaveRules
from grantlane.config.paths import same_place
from grantlane.config.wording import count
from grantlane.core.inventory.scan import uid_in

_PLACES = 50
_LISTED = 6
# A field with one of these words names a single copy. A plain "id" may as well name a kind of thing.
_INSTANCE = {"uid", "uuid", "guid", "instance", "serial"}
_HOLDING = {"bag", "bags", "inventory", "items", "backpack", "stash", "equipment", "equipped", "gear", "eggs"}
_COPIES = {"sets", "presets", "loadouts", "history", "log", "records", "recent", "preview", "shop"}


@dataclass(frozen=True)
class Holder:
    """A bag or a slot, as read with one uid field."""

    # Of the items themselves: a bag's ends in `*`.
    pattern: Path
    # For each save.
    uids: list[list[str]]
    fields: frozenset[str]

    @property
    def is_bag(self) -> bool:
        return self.pattern[-1] == ANY

    @property
    def path(self) -> Path:
        return self.pattern[:-1] if self.is_bag else self.pattern

    @property
    def most(self) -> int:
        return max(map(len, self.uids))


@dataclass
class Proposal:
    uid: str
    holders: list[Holder] = field(default_factory=list)
    left_out: list[tuple[Holder, str]] = field(default_factory=list)

    @property
    def names_copies(self) -> bool:
        return bool(words(self.uid) & _INSTANCE)

    def strength(self) -> tuple[bool, bool, int]:
        """A lone list with ids is as likely to be of quests. Items move between places, or are named so."""
        named = any(words(*each.path) & _HOLDING for each in self.holders)
        moves = len(self.holders) > 1 and any(each.is_bag for each in self.holders)
        return self.names_copies, named or moves, sum(each.most for each in self.holders)


def find_inventory(root: Shape) -> Proposal | None:
    """The likeliest reading. It has no holders when there are ids, but none that look like those of items."""
    proposals = [
        _gather(uid, anchor, holders)
        for uid, holders in _holders(root).items()
        for anchor in [each for each in holders if not _flaw(each)][:_PLACES] or holders[:1]
    ]
    likely = [each for each in proposals if each.holders and any(each.strength()[:2])]
    if likely:
        return max(likely, key=Proposal.strength)
    if not proposals:
        return None
    best = max(proposals, key=Proposal.strength)
    doubted = [(each, "nothing shows that these are items") for each in best.holders]
    return Proposal(best.uid, [], doubted + best.left_out)


def advise_inventory(proposal: Proposal | None) -> list[str]:
    left_out = [
        line
        for holder, why in (proposal.left_out if proposal else [])[:_LISTED]
        for line in toml.comment(f"Left out: {pointer(holder.path)} ({count(holder.most, 'object')}): {why}.")
    ]
    if not proposal or not proposal.holders:
        return [
            *toml.comment("No [inventory]: these saves hold nothing like items with unique ids."),
            *left_out,
        ]
    lines = [
        "[inventory]",
        *toml.comment('"mirror" adopts the items that players already hold. "server" would remove them.'),
        'authority = "mirror"',
    ]
    if not proposal.names_copies:
        lines += toml.comment(
            f'Make sure that "{proposal.uid}" names one copy of an item, and is never reused.'
        )
    lines.append(f"uid = {toml.quoted(proposal.uid)}")
    for key, is_bag in (("bags", True), ("slots", False)):
        holders = [each for each in proposal.holders if each.is_bag == is_bag]
        lines += toml.path_list(key, ((each.path, count(each.most, "item")) for each in holders))
    unseen = (
        "A bag or slot that is empty in these saves is not listed. Add it, or its items count as missing."
    )
    return [*lines, *toml.comment(unseen), *left_out]


def _holders(root: Shape) -> dict[str, list[Holder]]:
    """By uid field, the fullest first."""
    by_field: dict[str, list[Holder]] = {}
    for shape in root.walk():
        if OBJECT not in shape.kinds or shape.pattern[0] == SaveRules.ack[0]:
            continue
        objects = [
            [inside for path, inside in opened.items() if inside and kind_of(found[path]) == OBJECT]
            for found, opened in zip(shape.found, shape.opened, strict=True)
        ]
        fields = Counter(key for save in objects for inside in save for key in inside)
        total = sum(map(len, objects))
        usual = frozenset(key for key, times in fields.items() if 2 * times >= total)
        for name in sorted(usual):
            if words(name) & {"id", *_INSTANCE} and re.match(NAME_PATTERN, name):
                uids = [
                    [uid for each in save if name in each and (uid := uid_in(each[name]))] for save in objects
                ]
                holder = Holder(shape.pattern, uids, usual)
                if holder.most and Shape(holder.path, []).can_be_written():
                    by_field.setdefault(name, []).append(holder)
    return {
        name: sorted(found, key=lambda each: (-each.most, each.pattern)) for name, found in by_field.items()
    }


def _flaw(holder: Holder) -> str | None:
    if any(len(set(uids)) < len(uids) for uids in holder.uids):
        return "its ids repeat, so they name kinds or copies"
    if words(*holder.path) & _COPIES:
        return "by its name it holds copies, not the items themselves"
    return None


def _gather(uid: str, anchor: Holder, holders: list[Holder]) -> Proposal:
    proposal = Proposal(uid)
    taken: list[set[str]] = [set() for _ in anchor.uids]
    for holder in [anchor, *(each for each in holders if each is not anchor)]:
        alike = 2 * len(holder.fields & anchor.fields) > len(holder.fields | anchor.fields)
        if not (alike or proposal.names_copies):
            why: str | None = f"its objects are unlike those of {pointer(anchor.path)}"
        elif any(not seen.isdisjoint(uids) for seen, uids in zip(taken, holder.uids, strict=True)):
            why = "it shares ids with a place above, so its items would count as duplicates"
        elif len(proposal.holders) == _PLACES:
            why = f"only {_PLACES} places are proposed"
        elif any(same_place(holder.path, each.path) for each in proposal.holders):
            why = "a place is a bag or a slot, not both"
        else:
            why = _flaw(holder)
        if why is None:
            proposal.holders.append(holder)
            for seen, uids in zip(taken, holder.uids, strict=True):
                seen.update(uids)
        elif holder.is_bag or alike or proposal.names_copies:
            proposal.left_out.append((holder, why))
    return proposal
