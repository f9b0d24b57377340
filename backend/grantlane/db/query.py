"""A named SQL statement."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Query:
    sql: str
    # The table that its rows are charged to. If it is fetched, it must return one record a written row.
    writes: str | None = None
