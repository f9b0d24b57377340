"""Gives an extra column of items.csv one type, and refuses a cell that can be read two ways."""

import math
import re
from collections.abc import Callable, Mapping
from decimal import Decimal

from grantlane.config.mistakes import show
from grantlane.config.model import MAX_INTEGER
from grantlane.config.sheet import Column

Value = str | int | float | bool
Refuse = Callable[[int, str], None]

KINDS = ("text", "number", "decimal-comma")
_BOOLEANS = ("true", "false")

# Anything that somebody, somewhere, means as a number. \u2212 is the typographer's minus.
_NUMERIC = re.compile(r"[-+\u2212]?[.,]?[0-9][0-9.,'\u2019\s]*(?:[eE][-+]?[0-9]+)?")
# A cell formatted as money or a percentage is saved as it is shown, and 15% may mean 15 or 0.15.
_UNITS = "%$€£¥ \u00a0\u202f"
# Also a version, such as 1.4.2.
_DOTTED_DATE = re.compile(r"[0-9]+\.[0-9]{1,2}\.[0-9]+")
_PLAIN = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_POINT_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_GROUPED = re.compile(
    r"[-+]?(?:[0-9]+|[1-9][0-9]{0,2}(?:[,'\u2019\s][0-9]{3})+|(?=\.))(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?"
)
_SWAP_MARKS = str.maketrans(",.", ".,")


def read_column(column: Column, delimiter: str, refuse: Refuse) -> Mapping[int, Value]:
    if column.kind == "text":
        return column.cells
    if column.kind:
        return _numbers(column, refuse)
    # Half is enough, so that one stray word does not quietly turn a whole column into strings.
    half = len(column.cells) / 2
    if sum(cell.lower() in _BOOLEANS for cell in column.cells.values()) >= half:
        return _booleans(column, refuse)
    if sum(map(_looks_numeric, column.cells.values())) >= half:
        return _numbers(_unambiguous(column, delimiter, refuse), refuse)
    return column.cells


def _looks_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell.strip(_UNITS))) and not _DOTTED_DATE.fullmatch(cell)


def _booleans(column: Column, refuse: Refuse) -> Mapping[int, Value]:
    for row, cell in column.cells.items():
        if cell.lower() not in _BOOLEANS:
            refuse(row, _stray(column, cell, "true or false"))
    return {row: cell.lower() == "true" for row, cell in column.cells.items()}


def _stray(column: Column, cell: str, wanted: str) -> str:
    return (
        f"{column.name}: {show(cell)} is not {wanted}; "
        f'correct it, leave it empty, or head the column "{column.name}:text"'
    )


def _unambiguous(column: Column, delimiter: str, refuse: Refuse) -> Column:
    cells = {row: cell.replace("\u2212", "-") for row, cell in column.cells.items()}
    # Where cells are not split by commas, 1.234 may be over a thousand, unless a 1.5 shows otherwise.
    point_is_decimal = delimiter == "," or any(
        "." in cell and _PLAIN.fullmatch(cell) and not _POINT_THOUSANDS.fullmatch(cell)
        for cell in cells.values()
    )
    clear = {}
    for row, cell in cells.items():
        if not _NUMERIC.fullmatch(cell):
            refuse(row, _stray(column, cell, "a plain number"))
        elif not _PLAIN.fullmatch(cell) or (_POINT_THOUSANDS.fullmatch(cell) and not point_is_decimal):
            refuse(
                row,
                f"{column.name}: {show(cell)} can be read more than one way; head the column "
                f'"{column.name}:number" (1,234.5), "{column.name}:decimal-comma" (1.234,5) '
                f'or "{column.name}:text"',
            )
        else:
            clear[row] = cell
    return Column(column.name, "number", clear)


def _numbers(column: Column, refuse: Refuse) -> Mapping[int, Value]:
    comma = column.kind == "decimal-comma"
    numbers = {}
    for row, cell in column.cells.items():
        text = (cell.translate(_SWAP_MARKS) if comma else cell).replace("\u2212", "-")
        if not (_NUMERIC.fullmatch(text) and _GROUPED.fullmatch(text)):
            example = "1.234,5" if comma else "1,234.5"
            refuse(row, f"{column.name}: {show(cell)} is not a number written like {example}")
            continue
        digits = re.sub(r"[,'\u2019\s]", "", text)
        number = float(digits)
        # Whoever writes out every digit means every digit; 1e30 asks for no such exactness.
        rounded = digits.lstrip("+-").isdigit() and Decimal(digits).copy_abs() > MAX_INTEGER
        if rounded or not math.isfinite(number):
            refuse(
                row,
                f"{column.name}: {show(cell)} is too large for JavaScript to read exactly; "
                f'head the column "{column.name}:text"',
            )
            continue
        numbers[row] = number
    if all(number.is_integer() and abs(number) <= MAX_INTEGER for number in numbers.values()):
        return {row: int(number) for row, number in numbers.items()}
    return numbers
