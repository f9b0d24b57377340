"""A game as named subjects, each with what the folder states about it and the tables that it rolls."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from grantlane.base.document.pointer import Path, spell
from grantlane.cli.author.diff.wording import amounts, datum, described, leaves, paths
from grantlane.config.model import Board, Choice, Currency, Drop, DropTable, Game, Gives

T = TypeVar("T")


@dataclass(frozen=True)
class Subject:
    # None stands for a fact that is not set.
    facts: Mapping[str, object]
    tables: list[DropTable] = field(default_factory=list)
    # Set when all that it rolls is this one drop table, whose own rows then give each item's chance.
    only_table: str | None = None
    # Whether its one table is written in it, so that the entries are listed here.
    owns_table: bool = False
    # What is lost for good when one of its facts, a number, is lowered.
    if_lowered: Mapping[str, str] = field(default_factory=dict)


Subjects = Iterator[tuple[str, Subject]]


def _items(game: Game) -> Subjects:
    for item in game.items.values():
        facts = {"name": item.name, "lane": item.lane, "tier": item.tier, "grade": item.grade}
        yield item.id, Subject(facts | {key: datum(value) for key, value in item.attrs.items()})


def _encounters(game: Game) -> Subjects:
    for name, each in game.encounters.items():
        facts = {"shortest win, seconds": each.seconds, "spawns": each.spawns, **_requires(each.requires)}
        facts |= {
            f"foe {number}": f"{foe.id}: {amounts(foe.stats)}" for number, foe in enumerate(each.foes, 1)
        }
        facts |= {f"tactics {key}": datum(value) for key, value in leaves(each.tactics)}
        yield name, _rolling(game, facts, each.drops)
        if each.first_drops:
            yield f"{name}, first win", _rolling(game, {}, each.first_drops)


def _drops(game: Game) -> Subjects:
    for name, table in game.drops.items():
        yield name, Subject({"rolls": table.rolls}, [table], owns_table=True)


def _claims(game: Game) -> Subjects:
    for reason, payouts in game.claims.items():
        yield (
            reason,
            Subject(dict(numbered((described(each.item), amounts(each.currency)) for each in payouts))),
        )


def _starter(game: Game) -> Subjects:
    if game.starter:
        yield "starter", _giving(game, {}, game.starter)


def _shop(game: Game) -> Subjects:
    for name, offer in game.shop.items():
        facts = {
            "price": amounts(offer.price),
            "stock": "unlimited" if offer.stock is None else offer.stock,
            "restocked every": offer.every,
            "counted per": offer.per,
            **_requires(offer.requires),
        }
        yield name, _giving(game, facts, offer.gives)


def _rewards(game: Game) -> Subjects:
    for name, reward in game.rewards.items():
        facts = {
            "paid every": reward.every,
            "cooldown, seconds": reward.cooldown,
            "paid for each time away, seconds": reward.offline and reward.offline.seconds,
            "most time away that counts, seconds": reward.offline and reward.offline.cap,
            "counted per": reward.per,
            "expires in, seconds": reward.expires_in,
            **_requires(reward.requires),
        }
        yield name, _giving(game, facts, reward.gives)


def _hatch(game: Game) -> Subjects:
    return numbered(
        (described(each.egg), Subject({}, [_table_of(each.gives)], owns_table=True)) for each in game.hatch
    )


def _breed(game: Game) -> Subjects:
    return numbered(
        (
            " with ".join(sorted(map(described, each.parents))),
            Subject(
                {"wait, seconds": each.seconds, "price": amounts(each.price)},
                [_table_of(each.gives)],
                owns_table=True,
            ),
        )
        for each in game.breed
    )


def _boards(game: Game) -> Subjects:
    yield "season", Subject({"starts": game.season.start.isoformat(), "days": game.season.days})
    for name, board in game.boards.items():
        # A board that differs in one of these starts empty.
        own = {
            "kind": board.kind,
            "order": "ascending" if board.ascending else "descending",
            "period": board.period,
        }
        own |= {"prior": str(board.prior), "weight": str(board.weight)} if board.weight or board.prior else {}
        facts: dict[str, object] = {f"{key} (a change empties it)": value for key, value in own.items()}
        if board.kind == "heat" or board.half_life_days != Board.half_life_days:
            facts["half-life, days (a change empties it)"] = board.half_life_days
        facts |= {f"a win of {encounter} scores": amount for encounter, amount in board.battles.items()}
        facts |= {"path": board.path and spell(board.path), "clients score": "yes" if board.client else None}
        facts |= {"shows the rating of": board.rating}
        yield name, Subject(facts | {"least": board.least, "most": board.most, "periods kept": board.keep})
        for prize in board.rewards:
            yield f"{name}, top {prize.top:,}", _giving(game, {}, prize.gives)


def _tiles(game: Game) -> Subjects:
    if game.tiles:
        yield "tiles", _plain(game.tiles)


def _pvp(game: Game) -> Subjects:
    yield "rating", _plain(game.rating)
    yield from ((f"queue {name}", _plain(queue)) for name, queue in game.pvp.items())
    if arena := game.arena:
        yield "arena", Subject({key: value for key, value in _plain(arena).facts.items() if key != "rewards"})
        yield from ((f"arena, from {each.rating:,}", _giving(game, {}, each.gives)) for each in arena.rewards)
    if each := game.fighters:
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


def _plain(rules: object) -> Subject:
    return Subject({key.replace("_", " "): value for key, value in vars(rules).items()})


def _budgets(game: Game) -> Subjects:
    yield "battle", _plain(game.battle)
    yield "limits", _plain(game.limits)


def _currencies(game: Game) -> Subjects:
    # Declaring a currency with the defaults changes nothing.
    facts = {name: _currency(each) for name, each in game.currencies.items() if each != Currency()}
    yield "", Subject(facts)


def _saves(game: Game) -> Subjects:
    save, items = game.save, game.inventory
    facts = {"grow only": paths(save.grow_only), "summary": paths(save.summary), "ack": spell(save.ack)}
    facts |= {"name": spell(save.name)} if save.name else {}
    facts |= {
        f"may fall when {spell(counter)} rises": paths(tied) or "nothing"
        for counter, tied in save.prestige.items()
    }
    facts |= {f"part {name}": paths(group) for name, group in save.parts.items()}
    window = "every version is kept for, hours"
    loss = "the next retention job deletes older versions for good, except history's copies"
    room = "a realm's versions may take, in megabytes"
    windows = {window: save.rewind_hours, room: save.rewind_mb}
    yield "save", Subject({**facts, **windows}, if_lowered=dict.fromkeys(windows, loss))
    if items:
        places = {"bags": paths(items.bags), "slots": paths(items.slots), "uid": items.uid}
        until = items.adopt_until and items.adopt_until.isoformat()
        yield "inventory", Subject({"authority": items.authority, **places, "adopt until": until})


SECTIONS: Mapping[str, Callable[[Game], Subjects]] = {
    "Items": _items,
    "Encounters": _encounters,
    "Drop tables": _drops,
    "Payouts": _claims,
    "Starter grant": _starter,
    "Shop": _shop,
    "Rewards": _rewards,
    "Hatching": _hatch,
    "Breeding": _breed,
    "Boards": _boards,
    "Tiles": _tiles,
    "PvP": _pvp,
    "Currencies": _currencies,
    "Budgets and limits": _budgets,
    "Save rules": _saves,
}


def numbered(labelled: Iterable[tuple[str, T]]) -> Iterator[tuple[str, T]]:
    """Tells apart the labels that repeat."""
    seen: Counter[str] = Counter()
    for label, value in labelled:
        seen[label] += 1
        yield (label if seen[label] == 1 else f"{label} ({seen[label]})"), value


def _currency(currency: Currency) -> str:
    kind = ("account-wide" if currency.account_wide else "per realm") + ", premium" * currency.premium
    return f"{kind}, mirrored at {spell(currency.mirror)}" if currency.mirror else kind


def _requires(least: Mapping[Path, int | float]) -> dict[str, object]:
    return {f"requires {spell(path)}": number for path, number in least.items()}


def _rolling(game: Game, facts: Mapping[str, object], names: tuple[str, ...]) -> Subject:
    tables = [game.drops[name] for name in names]
    return Subject(
        {**facts, "drop tables": ", ".join(names) or None}, tables, names[0] if len(names) == 1 else None
    )


def _giving(game: Game, facts: Mapping[str, object], gives: Gives) -> Subject:
    facts = {
        **facts,
        **{f"gives {label}": times for label, times in Counter(map(described, gives.items)).items()},
        **{f"gives currency {name}": amount for name, amount in gives.currency.items()},
        **{f"gives extra {key}": datum(value) for key, value in leaves(gives.extra)},
    }
    rolling = _rolling(game, facts, gives.drops)
    picks = [DropTable((Drop(item=each),)) for each in gives.items]
    return Subject(rolling.facts, rolling.tables + picks, None if picks else rolling.only_table)


def _table_of(choices: Iterable[Choice]) -> DropTable:
    return DropTable(tuple(Drop(each.weight, each.item) for each in choices))
