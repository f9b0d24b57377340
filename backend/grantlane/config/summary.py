"""What `grantlane check` understood, since a folder can be valid and still not say what its author meant."""

from collections.abc import Iterator

from grantlane.base.document.pointer import spell
from grantlane.config.model import Board, Game, Gives, NamedReward, Offer
from grantlane.config.tables import Tables

_TYPE_NAMES = {str: "text", int: "whole numbers", float: "numbers", bool: "true or false"}


def summary(game: Game) -> list[str]:
    sizes = (
        (game.items, "item"),
        (game.encounters, "encounter"),
        (game.drops, "drop table"),
        (game.claims, "claim reason"),
    )
    lines = [
        ", ".join(count(len(members), noun) for members, noun in sizes),
        f"inventory: {_inventory(game)}",
    ]

    columns = {name: type(value) for item in game.items.values() for name, value in item.attrs.items()}
    rules = ((game.hatch, "hatch rule"), (game.breed, "breed rule"))
    lists = {
        "attrs": [f"{name} ({_TYPE_NAMES[kind]})" for name, kind in columns.items()],
        "currencies": [name + _kind(game, name) for name in sorted(_currencies(game))],
        "mirrors": [f"{name} at {spell(path)}" for name, path in game.mirrors.items()],
        "prestige": [
            f"{spell(at)} ({count(len(paths), 'path')})" for at, paths in game.save.prestige.items()
        ],
        "starter": _contents(game.starter) if game.starter else [],
        "shop": [f"{name} ({_stock(offer)})" for name, offer in game.shop.items()],
        "rewards": [f"{name} ({_timing(each)}, per {each.per})" for name, each in game.rewards.items()],
        "creatures": [count(len(members), noun) for members, noun in rules if members],
        "boards": [f"{name} ({_board(each)})" for name, each in game.boards.items()],
        "tiles": [f"{game.tiles.count:,} from {game.tiles.floor:,} {game.tiles.currency}"]
        if game.tiles
        else [],
        "queues": list(game.pvp),
        "arena": [count(game.arena.tickets, "ticket"), count(len(game.arena.rewards), "reward")]
        if game.arena
        else [],
        "hooks": [name for name, hook in vars(game.hooks).items() if hook],
    }
    lines += [f"{label}: {', '.join(members)}" for label, members in lists.items() if members]
    return lines + [f"note: {note}" for note in _notes(game)]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _inventory(game: Game) -> str:
    if not game.inventory:
        return "not tracked"
    until = game.inventory.adopt_until
    return f"{game.inventory.authority} authority" + (
        f", adopts until {until:%Y-%m-%d %H:%M:%S} UTC" if until else ""
    )


def _all_gives(game: Game) -> list[Gives]:
    offered = [offer.gives for offer in game.shop.values()]
    prizes = [prize.gives for board in game.boards.values() for prize in board.rewards]
    prizes += [each.gives for each in (game.arena.rewards if game.arena else ())]
    return [game.starter or Gives(), *offered, *prizes, *(reward.gives for reward in game.rewards.values())]


def _currencies(game: Game) -> set[str]:
    """Currencies need no declaration, so this list is where a misspelt one shows."""
    return set(game.currencies).union(
        *(drop.currency for table in game.drops.values() for drop in table.entries),
        *(payout.currency for payouts in game.claims.values() for payout in payouts),
        *(gives.currency for gives in _all_gives(game)),
        *(offer.price for offer in game.shop.values()),
        *(rule.price for rule in game.breed),
        [game.tiles.currency] if game.tiles else [],
    )


def _kind(game: Game, name: str) -> str:
    currency = game.currencies.get(name)
    if not currency or not currency.account_wide:
        return ""
    return " (premium)" if currency.premium else " (account-wide)"


def _contents(gives: Gives) -> list[str]:
    return [
        *[count(len(gives.items), "item")] * bool(gives.items),
        *(f"{amount:,} {name}" for name, amount in gives.currency.items()),
        *["extra"] * bool(gives.extra),
        *(f"a roll of {name}" for name in gives.drops),
    ]


def _stock(offer: Offer) -> str:
    if offer.stock is None:
        return "unlimited"
    return f"{offer.stock:,} {f'a {offer.every}' if offer.every else 'ever'}, per {offer.per}"


def _timing(reward: NamedReward) -> str:
    if reward.offline:
        return f"each {reward.offline.seconds:,} s away up to {reward.offline.cap:,} s"
    if reward.cooldown:
        return f"cooldown of {reward.cooldown:,} s"
    return f"once a {reward.every}" if reward.every else "once"


def _board(board: Board) -> str:
    sources = {
        "battles": board.battles,
        "the save": board.path,
        "clients": board.client,
        "a rating": board.rating,
    }
    scored = " and ".join(name for name, source in sources.items() if source) or "ops alone"
    return f"{board.kind}, {'all time' if board.period == 'all' else f'each {board.period}'}, from {scored}"


def _fighter_notes(game: Game) -> Iterator[str]:
    if not (fighters := game.fighters):
        return
    known = {name for item in game.items.values() for name in item.attrs}
    if (unknown := fighters.attrs.keys() - known) and not game.hooks.roll_item:
        yield f"fighters.attrs names {', '.join(sorted(unknown))}, which no row of items.csv has"
    trusted = [spell(path) for path in fighters.saved] + [spell(path)[1:] for path in fighters.unit_saved]
    if not (game.inventory and game.inventory.authority == "server"):
        trusted.append("which items a team has")
    if trusted:
        yield f"fights take the client's word for {', '.join(trusted)}"


def _notes(game: Game) -> Iterator[str]:
    yield from _fighter_notes(game)
    if (game.boards or game.tiles or game.pvp or game.arena) and not game.save.name:
        yield "there is no save.name, so players are shown to each other with no name"
    rolled = {name for fight in game.encounters.values() for name in fight.drops + fight.first_drops}
    rolled.update(name for gives in _all_gives(game) for name in gives.drops)
    if idle := [name for name in game.drops if name not in rolled]:
        yield f"nothing rolls {', '.join(idle)}"
    for rules, noun in ((game.claims, "claims"), (game.hatch, "hatch rules"), (game.breed, "breed rules")):
        if rules and not game.inventory:
            yield f"there are {noun} but no [inventory], so the server does not see items in saves"
    tables = Tables(game.drops)
    wide = {name for name, currency in game.currencies.items() if currency.account_wide}
    for name, reward in game.rewards.items():
        if reward.per == "realm" and (paid := wide & tables.best_case(reward.gives).currency.keys()):
            yield f"the reward {name} is per realm, so each new or reset realm pays {', '.join(sorted(paid))} again"
