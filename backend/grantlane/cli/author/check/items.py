"""The bags and slots of [inventory]."""

from collections import Counter
from dataclasses import replace
from difflib import get_close_matches

from msgspec import Raw

from grantlane.base.document.model import Document
from grantlane.base.document.pointer import Path
from grantlane.cli.author.check.finding import Finding
from grantlane.cli.author.check.misses import find_miss
from grantlane.cli.author.terminal import clip, pointer, some
from grantlane.cli.author.values import ARRAY, NULL, OBJECT, kind_of, matches, members, shown
from grantlane.config.mistakes import suggest
from grantlane.config.model import InventoryRules
from grantlane.config.wording import count
from grantlane.core.inventory import scan

# What games write in a slot, or a cell of a bag, that holds nothing.
_BLANKS = {b"null", b"{}", b"[]", b"false", b"0", b"-1", b'""'}


def check_bag(document: Document, rules: InventoryRules, bag: Path) -> Finding:
    if not (found := matches(document, bag)):
        return find_miss(document, bag).finding()
    for path, value in found.items():
        if kind_of(value) not in (ARRAY, OBJECT, NULL):
            return Finding("FAULT", f"{pointer(path)} is {shown(value)}, not an array or a map")
    only = replace(rules, bags=(bag,), slots=())
    finding = _count_items(
        document, only, [each for value in found.values() for each in members(value).values()]
    )
    if finding.verdict == "FAULT" and scan.census(document, replace(rules, bags=(), slots=(bag,))).delta:
        return Finding("FAULT", "holds one item, not a collection of them; list it under slots")
    return finding


def check_slot(document: Document, rules: InventoryRules, slot: Path) -> Finding:
    if not (found := matches(document, slot)):
        return _absent_slot(document, rules, slot)
    finding = _count_items(document, replace(rules, bags=(), slots=(slot,)), list(found.values()))
    if finding.verdict == "FAULT" and scan.census(document, replace(rules, bags=(slot,), slots=())).delta:
        return Finding("FAULT", "holds a collection of items, not one; list it under bags")
    return finding


def check_uids(document: Document, rules: InventoryRules) -> Finding:
    places: dict[str, list[Path]] = {}
    for uid, path, _ in scan.whereabouts(document, rules):
        places.setdefault(uid, []).append(path)
    total = f"{count(sum(map(len, places.values())), 'item')} in all"
    repeated = [
        f'"{clip(uid)}" ({some([pointer(path) for path in paths], 2)})'
        for uid, paths in places.items()
        if len(paths) > 1
    ]
    if repeated:
        return Finding("warning", f"{total}, {count(len(repeated), 'uid')} repeated: {some(repeated, 2)}")
    return Finding("ok" if places else "empty", f"{total}, no uid repeated")


def _absent_slot(document: Document, rules: InventoryRules, slot: Path) -> Finding:
    """Many games leave an empty slot's key out. An item under a near key, which no path reads, shows a typo."""
    miss = find_miss(document, slot)
    if miss.is_vacant or len(miss.reached) < len(slot) - 1:
        return miss.finding()
    if not any(
        kind_of(value) == OBJECT or (kind_of(value) == ARRAY and miss.token.isdecimal())
        for value in miss.values
    ):
        return miss.finding()
    read = {path for _, path, _ in scan.whereabouts(document, rules)}
    keys = {key.casefold(): key for key in miss.known_keys()}
    for near in get_close_matches(miss.token.casefold(), keys, cutoff=0.7):
        beside = replace(rules, bags=(), slots=((*miss.reached, keys[near]),))
        if any(path not in read for _, path, _ in scan.whereabouts(document, beside)):
            hint = suggest(miss.token, [keys[near]])
            return Finding(
                "FAULT", f'no match: {pointer(miss.reached)} has no key "{clip(miss.token)}"{hint}'
            )
    return Finding("empty", miss.cause())


def _count_items(document: Document, only: InventoryRules, held: list[Raw]) -> Finding:
    """`only` names one bag or slot, and `held` is all that is in it."""
    held = [value for value in held if bytes(value) not in _BLANKS]
    if not held:
        return Finding("empty", "no items")
    census = scan.census(document, only)
    items = sum(census.delta.values())
    remarks = []
    if census.unusable:
        remarks.append(f'{census.unusable:,} whose "{only.uid}" is no short string or number')
    if ignored := len(held) - items - census.unusable:
        remarks.append(f'{ignored:,} without a "{only.uid}", which the server ignores')
    if repeated := sum(copies > 1 for copies in census.delta.values()):
        remarks.append(f"{count(repeated, 'uid')} repeated")
    text = ", ".join([count(items, "item"), *remarks])
    if items:
        return Finding("warning" if remarks else "ok", text)
    fields = Counter(key for value in held if kind_of(value) == OBJECT for key in members(value))
    return Finding("FAULT", text + suggest(only.uid, (key for key in fields if key != only.uid)))
