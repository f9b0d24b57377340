"""Which copies of balances in a save are off."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Raw

from grantlane.base.document import numbers
from grantlane.base.document.model import Document
from grantlane.base.document.patch import Operation
from grantlane.base.document.text import string_in
from grantlane.config.model import Game


class Correction(NamedTuple):
    operation: Operation
    note: str


def corrections(game: Game, document: Document, balances: Mapping[str, int]) -> list[Correction]:
    """A place that holds no number is left alone: that save may be of a build that keeps something else there."""
    found = []
    for currency, path in game.mirrors.items():
        value, balance = document.at(path), str(balances.get(currency, 0))
        if isinstance(value, Raw) and numbers.number_in(value) not in (None, numbers.parse(balance)):
            spelled = balance if string_in(value) is None else f'"{balance}"'
            note = f"{currency} from {bytes(value)[:40].decode()} to {spelled}"
            found.append(Correction(Operation("replace", path, Raw(spelled)), note))
    return found
