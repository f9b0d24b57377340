"""Payouts, hatching and breeding take the first rule that matches, so an outcome can move with no rule edited."""

from collections.abc import Iterator, Sequence

from grantlane.cli.author.diff.markdown import Row
from grantlane.cli.author.diff.subjects import SECTIONS
from grantlane.cli.author.diff.wording import amounts, described, named
from grantlane.config.model import Game, Hatch, Item, Payout

Rows = Iterator[tuple[str, Row]]


def payout_rows(old: Game, new: Game) -> Rows:
    for reason in (each for each in new.claims if each in old.claims):
        for was, now in _kept_items(old, new):
            before, after = _payout(old.claims[reason], was), _payout(new.claims[reason], now)
            paid = [amounts(each.currency if each else {}) for each in (before, after)]
            if (before and before.item) != (after and after.item) and paid[0] != paid[1]:
                why = f'now paid as "{described(after.item)}"' if after else "no payout matches it now"
                yield reason, Row(named(now), paid[0], paid[1], why)


def hatch_rows(old: Game, new: Game) -> Rows:
    for was, now in _kept_items(old, new) if old.hatch and new.hatch else ():
        before, after = _egg(old.hatch, was), _egg(new.hatch, now)
        if before != after:
            yield named(now), Row("hatches as", before, after)


def breed_rows(old: Game, new: Game) -> Rows:
    was, now = (dict(SECTIONS["Breeding"](game)) for game in (old, new))
    before, after = [each for each in was if each in now], [each for each in now if each in was]
    if before != after:
        yield (
            "",
            Row("order of the rules", "; ".join(before), "; ".join(after), "the first that matches applies"),
        )
    parents = dict.fromkeys(parent for rule in new.breed for parent in rule.parents)
    for parent in (each for each in parents if any(each in rule.parents for rule in old.breed)):
        for item_was, item_now in _kept_items(old, new):
            if (could := parent.matches(item_was)) != parent.matches(item_now):
                answers = ("yes", "no") if could else ("no", "yes")
                yield (
                    named(item_now),
                    Row(f'breeds as "{described(parent)}"', *answers, "items.csv changed this row"),
                )


def _kept_items(old: Game, new: Game) -> list[tuple[Item, Item]]:
    return [(old.items[key], item) for key, item in new.items.items() if key in old.items]


def _payout(payouts: Sequence[Payout], item: Item) -> Payout | None:
    return next((each for each in payouts if each.item.matches(item)), None)


def _egg(rules: Sequence[Hatch], item: Item) -> str:
    return next((described(each.egg) for each in rules if each.egg.matches(item)), "none")
