"""Reads a game folder. A new section of game.toml is one more reader, called from `_read_game`."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from grantlane.config import bounds, hooks, node, sheet
from grantlane.config.descriptors import Descriptors
from grantlane.config.mistakes import GameError, Mistake
from grantlane.config.model import ARENA, Game, Item
from grantlane.config.node import Node
from grantlane.config.read_battle import read_battle, read_encounters
from grantlane.config.read_boards import read_board, read_season, read_tiles
from grantlane.config.read_creatures import read_breed, read_hatch
from grantlane.config.read_economy import Stores, read_offer, read_reward, read_starter
from grantlane.config.read_fighters import read_fighters
from grantlane.config.read_items import read_items
from grantlane.config.read_pvp import read_arena, read_queues, read_rating
from grantlane.config.read_rewards import read_currencies, read_drop_table, read_payouts
from grantlane.config.read_rules import check_rules
from grantlane.config.read_save import read_inventory, read_limits, read_save
from grantlane.config.tables import Tables

__all__ = ["GameError", "load_game"]

_SECTIONS = (
    *("save", "inventory", "limits", "currencies", "battle", "encounters", "drops", "claims"),
    *("starter", "shop", "rewards", "hatch", "breed", "season", "boards", "tiles"),
    *("rating", "pvp", "fighters", "arena"),
)
_HOW_TO_SAVE = {
    hooks.FILE: "save it with the encoding UTF-8",
    node.FILE: "save it with the encoding UTF-8",
    sheet.FILE: 'in Excel, use Save As and pick "CSV UTF-8"; in LibreOffice, pick the character set UTF-8',
}


def load_game(folder: Path) -> Game:
    """Raises GameError, which lists every mistake in the folder. Runs the folder's rules.py, if it has one."""
    if folder.is_file():
        raise GameError([Mistake(str(folder), "", "is a file; name the folder that holds game.toml")])
    if not folder.is_dir():
        raise GameError([Mistake(str(folder), "", "there is no such folder; `grantlane init` makes one")])
    in_toml: list[Mistake] = []
    in_csv: list[Mistake] = []
    in_rules: list[Mistake] = []
    has_items, has_rules = _is_there(folder / sheet.FILE), _is_there(folder / hooks.FILE)
    items = read_items(_read_text(folder / sheet.FILE, in_csv), in_csv) if has_items else {}
    source = _read_text(folder / hooks.FILE, in_rules, bounds.RULES_BYTES) if has_rules else ""
    defined = check_rules(source, in_rules) if source else set()
    # A broken rules.py may well mean to compute rewards, so an empty reward is then no fault of game.toml.
    computed = "compute_reward" in defined or bool(in_rules)
    root = Node(_read_toml(folder / node.FILE, in_toml), "", in_toml)
    game = _read_game(root, items, Descriptors(None if in_csv else items), computed=computed)
    if mistakes := in_toml + in_csv + in_rules:
        raise GameError(mistakes)
    public = folder.resolve() / "public"
    return replace(game, rules_source=source, public=public if public.is_dir() else None)


def _is_there(path: Path) -> bool:
    """A link that leads nowhere counts, so that it is reported."""
    return path.exists() or path.is_symlink()


def _read_game(root: Node, items: Mapping[str, Item], descriptors: Descriptors, *, computed: bool) -> Game:
    root.allow(*_SECTIONS)
    save = read_save(root["save"])
    before = len(root.mistakes)
    battle = read_battle(root["battle"])
    caps = battle if len(root.mistakes) == before else None
    currencies = read_currencies(root["currencies"], save)
    drops = {name: read_drop_table(member, descriptors, currencies) for name, member in root["drops"].named()}
    tables = Tables(drops)
    stores = Stores(descriptors, currencies, tables)
    fighters = read_fighters(root["fighters"], descriptors)
    encounters = read_encounters(root["encounters"], caps, tables, fighters)
    queues, arena = read_queues(root["pvp"]), read_arena(root["arena"], fighters, stores)
    ladders = [*queues, *[ARENA] * bool(arena)]
    return Game(
        save=save,
        inventory=read_inventory(root["inventory"], save),
        limits=read_limits(root["limits"]),
        items=items,
        currencies=currencies,
        battle=battle,
        encounters=encounters,
        drops=drops,
        claims={
            name: read_payouts(member, descriptors, currencies) for name, member in root["claims"].named()
        },
        starter=read_starter(root["starter"], stores),
        shop={name: read_offer(member, stores) for name, member in root["shop"].named(bounds.OFFERS)},
        rewards={
            name: read_reward(member, stores, computed=computed)
            for name, member in root["rewards"].named(bounds.REWARDS)
        },
        hatch=read_hatch(root["hatch"], descriptors),
        breed=read_breed(root["breed"], descriptors),
        season=read_season(root["season"]),
        boards={
            name: read_board(member, encounters, ladders, stores)
            for name, member in root["boards"].named(bounds.BOARDS)
        },
        tiles=read_tiles(root["tiles"]),
        rating=read_rating(root["rating"]),
        pvp=queues,
        fighters=fighters,
        arena=arena,
    )


def _read_toml(path: Path, mistakes: list[Mistake]) -> dict[str, object]:
    try:
        return tomllib.loads(_read_text(path, mistakes))
    # Wider than TOMLDecodeError, since an integer of thousands of digits is a plain ValueError.
    except ValueError as error:
        mistakes.append(Mistake(path.name, "", f"is not valid TOML: {error}"))
    except RecursionError:
        mistakes.append(Mistake(path.name, "", "is nested too deeply to read"))
    return {}


def _read_text(path: Path, mistakes: list[Mistake], most: int = bounds.FILE_BYTES) -> str:
    """Empty when the file cannot be used, so that the other files are still checked."""
    try:
        if path.stat().st_size > most:
            cause = f"is over {most:,} bytes, which is the limit"
        elif "\0" in (text := path.read_text(encoding="utf-8-sig")):
            cause = f"holds NUL bytes, so it is not UTF-8 text; {_HOW_TO_SAVE[path.name]}"
        else:
            return text
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"is not UTF-8 (first seen on line {line}); {_HOW_TO_SAVE[path.name]}"
    except FileNotFoundError:
        cause = f"is not in {path.parent}; `grantlane init` writes a starter game"
    except OSError as error:
        cause = f"cannot be read: {error.strerror}"
    mistakes.append(Mistake(path.name, "", cause))
    return ""
