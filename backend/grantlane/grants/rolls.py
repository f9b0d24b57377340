"""From drop tables and descriptors to a reward. The dice decide, so the same dice give the same reward."""

from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random

import msgspec

from grantlane.game.model import Game, Item
from grantlane.grants.model import Reward


def roll(game: Game, tables: Iterable[str], dice: Random) -> Reward:
    items: list[Item] = []
    currency: Counter[str] = Counter()
    extra: dict[str, object] = {}
    for table in (game.drops[name] for name in tables):
        for drop in dice.choices(table.entries, [each.weight for each in table.entries], k=table.rolls):
            if drop.item is not None:
                items += dice.choices(game.candidates(drop.item), k=drop.count)
            for name, (lowest, highest) in drop.currency.items():
                currency[name] += dice.randint(lowest, highest)
            extra = _merge(extra, drop.extra)
    return Reward(items, dict(+currency), msgspec.json.encode(extra))


def _merge(earlier: Mapping[str, object], later: Mapping[str, object]) -> dict[str, object]:
    merged = dict(earlier)
    for key, value in later.items():
        known = merged.get(key)
        if isinstance(known, Mapping) and isinstance(value, Mapping):
            merged[key] = _merge(known, value)
        elif type(known) in (int, float) and type(value) in (int, float):
            merged[key] = known + value  # type: ignore[operator]
        else:
            merged[key] = value
    return merged
