"""What the stored save says of a player's progress."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Raw

from grantlane import facade
from grantlane.document import numbers
from grantlane.document.change import Change
from grantlane.document.model import Document
from grantlane.document.pointer import Path, spell
from grantlane.errors import printable
from grantlane.facade import Locked

# A summary is for a dialog or a list. What is past these is left out of it.
_SUMMARY_VALUES = 100
_SUMMARY_VALUE_BYTES = 4096


def summary(document: Document | None, patterns: Sequence[Path]) -> Raw:
    """A JSON object of the values at `patterns`, by pointer."""
    values: dict[str, Raw] = {}
    if document:
        whole = Change(document, None, document.root)
        for each in [each for pattern in patterns for each in whole.at(pattern)][:_SUMMARY_VALUES]:
            if each.new is not None and len(text := document.text(each.new)) <= _SUMMARY_VALUE_BYTES:
                values[printable(spell(each.path))] = Raw(text)
    return Raw(msgspec.json.encode(values))


def reaches(document: Document | None, least: Mapping[Path, int | float]) -> bool:
    """Whether a save holds at least this number at each path. No value counts as 0."""
    for path, number in least.items():
        value = document.at(path) if document else None
        held = numbers.parse("0") if value is None else numbers.number_in(value)
        wanted = numbers.parse(repr(number))
        if held is None or wanted is None or held < wanted:
            return False
    return True


async def meets(tx: Locked, least: Mapping[Path, int | float]) -> bool:
    """The same of the stored save, reading only the parts that hold those paths."""
    if not least:
        return True
    await facade.lock_realm(tx)
    stored = await facade.read(tx)
    document = stored.document or Document.empty()

    def likely() -> set[str]:
        return {part for path in least for part in document.parts_at(path)}

    return await facade.with_parts(tx, stored, 0, lambda: reaches(document, least), likely)
