"""Prints the advice, all of which is one valid game.toml, and returns the exit status."""

import sys
from collections.abc import Sequence
from pathlib import Path

from grantlane.base.document.model import Document
from grantlane.cli.author.advise import toml
from grantlane.cli.author.advise.growth import advise_growth
from grantlane.cli.author.advise.inventory import advise_inventory, find_inventory
from grantlane.cli.author.advise.parts import advise_parts
from grantlane.cli.author.advise.shape import Shape
from grantlane.cli.author.advise.table import table
from grantlane.cli.author.saves import BadSave, read_saves
from grantlane.cli.author.terminal import print_utf8
from grantlane.config.model import Limits


def advise(files: Sequence[Path]) -> int:
    try:
        saves = [save for file in files for save in read_saves(file)]
    except BadSave as error:
        print(error, file=sys.stderr)
        return 1
    print_utf8()
    print(advice(saves))
    return 0


def advice(saves: Sequence[Document]) -> str:
    root = Shape.root(saves)
    inventory = find_inventory(root)
    items = [each.pattern for each in inventory.holders] if inventory else []
    blocks = [
        toml.comment(_caution(len(saves))) + _strangers(root),
        [f"# {line}" for line in table(root)],
        ["[save]", *advise_growth(root, items)],
        advise_parts(root, saves),
        advise_inventory(inventory),
    ]
    if root.size > Limits.save_bytes:
        about = toml.comment("The largest of these saves is over the default limit. This is twice its size.")
        blocks.append(["[limits]", *about, f"save_bytes = {2 * root.size:_}"])
    return "\n\n".join("\n".join(block) for block in blocks)


def _caution(saves: int) -> str:
    if saves == 1:
        return (
            "One save shows sizes and where items sit, but not what changes or what only grows. "
            "Give several saves of one player, oldest first."
        )
    if saves == 2:
        return (
            "Two saves show a single step: not how often a path changes, nor that a number never falls. "
            "Treat this as a first guess, and give more saves, oldest first, as far apart as the game saves."
        )
    return f"{saves:,} saves show {saves - 1:,} steps of one player. What did not happen in them is not known here."


def _strangers(root: Shape) -> list[str]:
    shared = sum(all(each.found) for each in root.children)
    if 2 * shared >= len(root.children):
        return []
    return toml.comment("Warning: these saves share few top-level keys. Are they of the same game?")
