"""items.csv, as items."""

import re
import unicodedata

from grantlane.config import bounds
from grantlane.config.columns import KINDS, Refuse, read_column
from grantlane.config.mistakes import Mistake, show
from grantlane.config.model import Item
from grantlane.config.sheet import FILE, REQUIRED, Column, Sheet, read_sheet

# A numeric column with a gap in it is saved as 1.0 or 1,0. Three zeros could be a thousand.
_TIER = re.compile(r"\+?[0-9]{1,9}(?:[.,][0-9]{1,2})?(?:[eE]\+?[0-9]{1,2})?")
_ROUNDED_ID = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+", re.IGNORECASE)
_FORMULA_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!"}


def read_items(text: str, mistakes: list[Mistake]) -> dict[str, Item]:
    # An accent can be stored in two ways that look alike, and pasted text mixes them.
    sheet = read_sheet(unicodedata.normalize("NFC", text), mistakes)
    if sheet is None:
        return {}
    faults: list[tuple[int, str]] = []

    def refuse(row: int, cause: str) -> None:
        faults.append((row, cause))

    attrs = {}
    for name, column in sheet.columns.items():
        sound = _sound_cells(column, refuse)
        if column.kind and column.kind not in KINDS:
            refuse(sheet.header_row, f"{name}: a colon in a heading is followed by one of {', '.join(KINDS)}")
        elif name not in REQUIRED:
            attrs[name] = read_column(sound, sheet.delimiter, refuse)
    _check_ids(sheet.columns["id"], refuse)
    _check_spelling(sheet.columns["lane"], refuse)
    _check_spelling(sheet.columns["grade"], refuse)

    items = {}
    for row in sheet.rows:
        if fields := _required_fields(sheet, row, refuse):
            item = Item(*fields, {name: values[row] for name, values in attrs.items() if row in values})
            items[item.id] = item
    mistakes.extend(Mistake(FILE, f"row {row}", cause) for row, cause in sorted(faults))
    return items


def _required_fields(sheet: Sheet, row: int, refuse: Refuse) -> tuple[str, str, str, int, str] | None:
    cells = {name: sheet.columns[name].cells.get(row, "") for name in REQUIRED}
    if empty := [name for name, cell in cells.items() if not cell]:
        refuse(row, f"has no {', '.join(empty)}; every row below the header is an item")
    if _TIER.fullmatch(cells["tier"]):
        tier = float(cells["tier"].replace(",", "."))
        if tier.is_integer() and tier <= bounds.TIER:
            return cells["id"], cells["name"], cells["lane"], int(tier), cells["grade"]
    if cells["tier"]:
        refuse(row, f"tier: must be a whole number from 0 to {bounds.TIER:,}, not {show(cells['tier'])}")
    return None


def _sound_cells(column: Column, refuse: Refuse) -> Column:
    longest = bounds.ID_LENGTH if column.name in ("id", "lane", "grade") else bounds.CELL_LENGTH
    sound = {}
    for row, cell in column.cells.items():
        if len(cell) > longest:
            refuse(row, f"{column.name}: is {len(cell):,} characters long; the limit is {longest:,}")
        elif cell in _FORMULA_ERRORS and column.kind != "text":
            refuse(row, f"{column.name}: {cell} is the error of a spreadsheet formula")
        else:
            sound[row] = cell
    return Column(column.name, column.kind, sound)


def _check_ids(column: Column, refuse: Refuse) -> None:
    first: dict[str, int] = {}
    for row, cell in column.cells.items():
        if _ROUNDED_ID.fullmatch(cell):
            refuse(row, f"id: {show(cell)} is a long number that a spreadsheet rounded; format ids as text")
        elif first.setdefault(cell, row) != row:
            refuse(row, f"id: {show(cell)} is already on row {first[cell]}")


def _check_spelling(column: Column, refuse: Refuse) -> None:
    """A `Rare` among the `rare` would never drop, and nobody would notice."""
    first: dict[str, int] = {}
    for row, cell in column.cells.items():
        earlier = first.setdefault(unicodedata.normalize("NFKC", cell).casefold().rstrip("."), row)
        if column.cells[earlier] != cell:
            refuse(
                row,
                f"{column.name}: {show(cell)} is spelt {show(column.cells[earlier])} on row {earlier}; "
                "pick one spelling",
            )
