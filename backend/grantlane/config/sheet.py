"""Finds the table inside items.csv, however a spreadsheet dressed it."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from grantlane.config import bounds
from grantlane.config.mistakes import Mistake, show

FILE = "items.csv"
REQUIRED = ("id", "name", "lane", "tier", "grade")

_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    name: str
    # What follows a colon in the heading, as in `code:text`. Empty if the cells are to decide.
    kind: str
    # By row number. Empty cells are left out.
    cells: dict[int, str]


@dataclass(frozen=True)
class Sheet:
    delimiter: str
    header_row: int
    rows: list[int]
    columns: dict[str, Column]


def read_sheet(text: str, mistakes: list[Mistake]) -> Sheet | None:
    """None when there is no table to read: the file is blank, or `mistakes` now says why."""

    def refuse(row: int, cause: str) -> None:
        mistakes.append(Mistake(FILE, f"row {row}", cause))

    delimiters = ",;\t|"
    if stated := _SEP_LINE.match(text):
        # A spreadsheet hides this line, so it has no row number.
        delimiters, text = stated[1], text[stated.end() :]
    if not text.strip(delimiters + " \r\n"):
        return None
    delimiter, header_row, header = _find_header(text, delimiters)
    columns = [Column(*_heading(cell), {}) for cell in header]
    if faults := _header_faults([column.name for column in columns]):
        for fault in faults:
            refuse(header_row, fault)
        return None

    rows: list[int] = []
    number = 0
    try:
        for number, cells in enumerate(_records(text, delimiter, strict=True), 1):
            if number <= header_row or not any(cells):
                continue
            if len(rows) == bounds.ITEM_ROWS:
                refuse(number, f"there are more than {bounds.ITEM_ROWS:,} items, which is the limit")
                break
            filled = [(n, cell) for n, cell in enumerate(cells) if cell]
            if stray := [(n, cell) for n, cell in filled if n >= len(columns) or not columns[n].name]:
                refuse(
                    number,
                    f"{show(stray[0][1])} is in column {stray[0][0] + 1}, which has no heading; "
                    f"give it one, or put quotes around a cell that holds {show(delimiter)}",
                )
                continue
            rows.append(number)
            for n, cell in filled:
                columns[n].cells[number] = cell
    except csv.Error as error:
        refuse(number + 1, f"a quote is left open or out of place, or a cell is too long ({error})")
    return Sheet(delimiter, header_row, rows, {column.name: column for column in columns if column.name})


def _records(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline=None)
    for record in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict):
        yield [cell.strip() for cell in record]


def _find_header(text: str, delimiters: str) -> tuple[str, int, list[str]]:
    """The delimiter and row that show the most required columns. csv.Sniffer is misled by a title row."""
    best: tuple[str, int, list[str]] = (delimiters[0], 1, [])
    most = 0
    for delimiter in delimiters:
        # The wrong delimiter can make nonsense of the quotes. A real fault is reported by the full read.
        with suppress(csv.Error):
            top = islice(_records(text, delimiter, strict=False), bounds.TITLE_ROWS + 1)
            for number, cells in enumerate(top, 1):
                found = len({_heading(cell)[0] for cell in cells}.intersection(REQUIRED))
                if found == len(REQUIRED):
                    return delimiter, number, cells
                if found > most:
                    best, most = (delimiter, number, cells), found
    return best


def _heading(cell: str) -> tuple[str, str]:
    name, _, kind = (piece.strip() for piece in cell.partition(":"))
    # `Power` and `POWER` are a spreadsheet's way to write `power`, but `critChance` is a name from code.
    if not name[:1].islower() or name.lower() in REQUIRED:
        name = name.lower()
    return "_".join(name.split()), kind.lower()


def _header_faults(names: list[str]) -> list[str]:
    named = [name for name in names if name]
    if not named:
        return [f"there is no header; the table starts with the row {','.join(REQUIRED)}"]
    if len(named) > bounds.ITEM_COLUMNS:
        return [f"there are {len(named):,} columns; the limit is {bounds.ITEM_COLUMNS}"]
    faults = []
    if missing := [name for name in REQUIRED if name not in named]:
        faults.append(f"the header lacks {', '.join(missing)}; it has {', '.join(map(show, named))}")
    for name in dict.fromkeys(named):
        if named.count(name) > 1:
            faults.append(f"the column {show(name)} is there more than once")
        if len(name) > bounds.ID_LENGTH:
            faults.append(f"the heading {show(name)} is over {bounds.ID_LENGTH} characters long")
    return faults
