"""Several statements as one, so that they share a round trip.

The text depends only on which statements they are, so a connection prepares each combination once.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from asyncpg import Record

from grantlane.base.db.query import Bound, Query, Row

# In one statement.
MOST = 16

_PARAMETER = re.compile(r"\$(\d+)")
# The column that comes before those of each read, and is null if it found no row.
_FOUND = "was found"


def of_reads(reads: Sequence[Bound]) -> Bound:
    """It gives one record, for `rows_in`."""
    return Bound(_gathered(tuple(each.query for each in reads)), _arguments(reads))


def rows_in(record: Record) -> list[Row | None]:
    rows: list[dict[str, Any]] = []
    for name, value in zip(record.keys(), record, strict=True):
        if name == _FOUND:
            rows.append({})
        rows[-1][name] = value
    return [row if row.pop(_FOUND) else None for row in rows]


def of_writes(writes: Sequence[Bound]) -> Bound:
    """It gives one record: how many rows each wrote. None of them sees what another writes."""
    return Bound(_merged(tuple(each.query for each in writes)), _arguments(writes))


@lru_cache(1024)
def words_in(sql: str) -> frozenset[str]:
    """Among them is every table that the statement touches."""
    return frozenset(re.findall(r"\w+", sql))


@lru_cache(256)
def _gathered(queries: tuple[Query, ...]) -> Query:
    joins = (
        f'LEFT JOIN (SELECT true AS "{_FOUND}", * FROM ({sql}) AS found LIMIT 1) AS read_{n} ON true'
        for n, sql in enumerate(_renumbered(queries))
    )
    columns = ", ".join(f"read_{n}.*" for n in range(len(queries)))
    return Query("\n".join([f"SELECT {columns} FROM (SELECT 1) AS one", *joins]))


@lru_cache(256)
def _merged(queries: tuple[Query, ...]) -> Query:
    steps = ",\n".join(f"write_{n} AS ({sql} RETURNING 1)" for n, sql in enumerate(_renumbered(queries)))
    counts = ", ".join(f"(SELECT count(*) FROM write_{n})" for n in range(len(queries)))
    return Query(f"WITH {steps}\nSELECT {counts}")


def _renumbered(queries: Sequence[Query]) -> Iterator[str]:
    """The parameters of each follow those of the one before."""
    before = 0
    for query in queries:
        pieces = _PARAMETER.split(query.sql)
        numbers = [before + int(number) for number in pieces[1::2]]
        pieces[1::2] = [f"${number}" for number in numbers]
        before = max(numbers, default=before)
        yield "".join(pieces)


def _arguments(statements: Sequence[Bound]) -> tuple[object, ...]:
    return tuple([argument for each in statements for argument in each.arguments])
