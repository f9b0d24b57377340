"""`grantlane init` and `grantlane check`. Each prints for a person and returns the exit status."""

import shlex
import sys
from importlib.resources import files
from pathlib import Path

from grantlane.game.load import GameError, load_game
from grantlane.game.model import Game

_STARTER_FILES = ("game.toml", "items.csv")
_TYPE_NAMES = {str: "text", int: "whole numbers", float: "numbers", bool: "true or false"}


def init(folder: Path) -> int:
    # Both files or neither: the starter's game.toml names the starter's items.
    try:
        if taken := [name for name in _STARTER_FILES if (folder / name).exists()]:
            print(f"{folder} already has {' and '.join(taken)}, so nothing was written.", file=sys.stderr)
            return 1
        folder.mkdir(parents=True, exist_ok=True)
        for name in _STARTER_FILES:
            with (folder / name).open("xb") as file:
                file.write((files("grantlane.game") / "starter" / name).read_bytes())
    except OSError as error:
        print(f"Cannot write {error.filename or folder}: {error.strerror}.", file=sys.stderr)
        return 1
    print(f"Wrote {' and '.join(_STARTER_FILES)} in {folder}.")
    print(f"Check your changes:  grantlane check {shlex.quote(str(folder))}")
    print(f"Run the game:        grantlane serve --game {shlex.quote(str(folder))}")
    return 0


def check(folder: Path) -> int:
    try:
        game = load_game(folder)
    except GameError as error:
        print(f"{error}\n{_count(len(error.mistakes), 'mistake')} in {folder}.", file=sys.stderr)
        return 1
    print(f"{folder} is a valid game.")
    for line in _summary(game):
        print(f"  {line}")
    return 0


def _summary(game: Game) -> list[str]:
    """Shows what was understood, since a folder can be valid and still not say what its author meant."""
    sizes = (
        (game.items, "item"),
        (game.encounters, "encounter"),
        (game.drops, "drop table"),
        (game.claims, "claim reason"),
    )
    lines = [", ".join(_count(len(members), noun) for members, noun in sizes)]
    lines.append(f"inventory: {f'{game.inventory.authority} authority' if game.inventory else 'not tracked'}")

    columns = {name: type(value) for item in game.items.values() for name, value in item.attrs.items()}
    if columns:
        lines.append("attrs: " + ", ".join(f"{name} ({_TYPE_NAMES[kind]})" for name, kind in columns.items()))

    # Currencies need no declaration, so this list is where a misspelt one shows.
    names = set(game.currencies)
    names.update(name for table in game.drops.values() for drop in table.entries for name in drop.currency)
    names.update(name for payouts in game.claims.values() for payout in payouts for name in payout.currency)
    wide = {name for name, currency in game.currencies.items() if currency.account_wide}
    if names:
        lines.append("currencies: " + ", ".join(n + " (account-wide)" * (n in wide) for n in sorted(names)))

    rolled = {name for fight in game.encounters.values() for name in fight.drops + fight.first_drops}
    if idle := [name for name in game.drops if name not in rolled]:
        lines.append(f"note: no encounter rolls {', '.join(idle)}")
    if game.claims and not game.inventory:
        lines.append("note: there are claims but no [inventory], so the server does not see items in saves")
    return lines


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
