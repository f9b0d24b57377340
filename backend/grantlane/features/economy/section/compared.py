"""The economy's sections, as `grantlane diff` compares them."""

from collections.abc import Iterable, Mapping, Sequence

from grantlane.config.model import Drop, DropTable, Game, Item
from grantlane.config.subjects import Row, Rows, Subject, Subjects, giving, numbered, requires
from grantlane.config.wording import amounts, described, named
from grantlane.features.economy.section.model import Breed, Choice, Hatch, NamedReward, Offer


def offers(game: Game, listed: Mapping[str, Offer]) -> Subjects:
    for name, offer in listed.items():
        facts = {
            "price": amounts(offer.price),
            "stock": "unlimited" if offer.stock is None else offer.stock,
            "restocked every": offer.every,
            "counted per": offer.per,
            **requires(offer.requires),
        }
        yield name, giving(game, facts, offer.gives)


def rewards(game: Game, listed: Mapping[str, NamedReward]) -> Subjects:
    for name, reward in listed.items():
        facts = {
            "paid every": reward.every,
            "cooldown, seconds": reward.cooldown,
            "paid for each time away, seconds": reward.offline and reward.offline.seconds,
            "most time away that counts, seconds": reward.offline and reward.offline.cap,
            "counted per": reward.per,
            "expires in, seconds": reward.expires_in,
            **requires(reward.requires),
        }
        yield name, giving(game, facts, reward.gives)


def hatching(rules: Sequence[Hatch]) -> Subjects:
    return numbered(
        (described(each.egg), Subject({}, [_table_of(each.gives)], owns_table=True)) for each in rules
    )


def breeding(rules: Sequence[Breed]) -> Subjects:
    return numbered(
        (
            " with ".join(sorted(map(described, each.parents))),
            Subject(
                {"wait, seconds": each.seconds, "price": amounts(each.price)},
                [_table_of(each.gives)],
                owns_table=True,
            ),
        )
        for each in rules
    )


def _table_of(choices: Iterable[Choice]) -> DropTable:
    return DropTable(tuple(Drop(each.weight, each.item) for each in choices))


def hatch_rows(old: Sequence[Hatch], new: Sequence[Hatch], items: Sequence[tuple[Item, Item]]) -> Rows:
    for was, now in items if old and new else ():
        before, after = _egg(old, was), _egg(new, now)
        if before != after:
            yield named(now), Row("hatches as", before, after)


def breed_rows(old: Sequence[Breed], new: Sequence[Breed], items: Sequence[tuple[Item, Item]]) -> Rows:
    was, now = dict(breeding(old)), dict(breeding(new))
    before, after = [each for each in was if each in now], [each for each in now if each in was]
    if before != after:
        yield (
            "",
            Row("order of the rules", "; ".join(before), "; ".join(after), "the first that matches applies"),
        )
    parents = dict.fromkeys(parent for rule in new for parent in rule.parents)
    for parent in (each for each in parents if any(each in rule.parents for rule in old)):
        for item_was, item_now in items:
            if (could := parent.matches(item_was)) != parent.matches(item_now):
                answers = ("yes", "no") if could else ("no", "yes")
                yield (
                    named(item_now),
                    Row(f'breeds as "{described(parent)}"', *answers, "items.csv changed this row"),
                )


def _egg(rules: Sequence[Hatch], item: Item) -> str:
    return next((described(each.egg) for each in rules if each.egg.matches(item)), "none")
