"""List each table's indexes, and fail on one that no query needs or a table that cannot be distributed."""

import asyncio
import importlib
import json
import pkgutil
import sys
from collections.abc import Iterator
from typing import Any

import asyncpg

import grantlane
from grantlane.assembly import BUILT_IN
from grantlane.base.db.embedded import scratch_database
from grantlane.base.db.query import Query
from grantlane.db.migrate import migrate

# Every other table is taken to be per player, so a new one has to follow the rule or be declared without `per_account`.
SHARED = {
    "alembic_version",
    *(name for name, table in BUILT_IN.tables.items() if not table.info.get("per_player")),
}

_INDEXES = """
    SELECT t.relname AS table, i.relname AS index, x.indisprimary, x.indisunique,
        ARRAY(SELECT pg_get_indexdef(i.oid, n, true) FROM generate_series(1, x.indnkeyatts) n) AS columns
    FROM pg_class t LEFT JOIN pg_index x ON x.indrelid = t.oid LEFT JOIN pg_class i ON i.oid = x.indexrelid
    WHERE t.relkind = 'r' AND t.relnamespace = 'public'::regnamespace ORDER BY 1, 2
"""
# A foreign key is made of triggers, so this finds those too.
_TRIGGERS = "SELECT DISTINCT tgrelid::regclass::text FROM pg_trigger"


def all_queries() -> dict[str, Query]:
    found: dict[Query, str] = {}
    for module in pkgutil.walk_packages(grantlane.__path__, "grantlane."):
        if "._shipped" not in module.name and not module.name.endswith("__main__"):
            for name, value in vars(importlib.import_module(module.name)).items():
                if isinstance(value, Query):
                    found.setdefault(value, f"{module.name.removeprefix('grantlane.')}.{name}")
    return {name: query for query, name in found.items()}


async def audit(database_url: str) -> tuple[list[str], list[str]]:
    """The listing, and the faults."""
    connection = await asyncpg.connect(database_url, statement_cache_size=0)
    try:
        users = await _users_of_indexes(connection)
        indexes = await connection.fetch(_INDEXES)
        triggered = [row[0] for row in await connection.fetch(_TRIGGERS)]
    finally:
        await connection.close()
    listing = []
    faults = [f"{table} has a trigger or a foreign key" for table in triggered if table not in SHARED]
    for table in sorted(
        {row["table"] for row in indexes} - {row["table"] for row in indexes if row["indisprimary"]}
    ):
        faults.append(f"{table} has no primary key")
    for table, index, is_primary, is_unique, columns in indexes:
        if index is None or table == "alembic_version":
            continue
        listing.append(
            f"{table}: {index} ({', '.join(columns)}), for {', '.join(sorted(users.get(index, ()))) or 'nothing'}"
        )
        if index not in users:
            faults.append(f"no query needs {index}")
        if table not in SHARED and is_primary and columns[0] != "account_id":
            faults.append(f"the primary key of {table} does not start with account_id")
        elif table not in SHARED and is_unique and "account_id" not in columns:
            faults.append(f"the unique index {index} lacks account_id")
    return listing, faults


async def _users_of_indexes(connection: "asyncpg.Connection[asyncpg.Record]") -> dict[str, set[str]]:
    """By the planner's own word. The tables are empty, so it is told to scan one only if it must."""
    await connection.execute("SET enable_seqscan = off; SET plan_cache_mode = force_generic_plan")
    users: dict[str, set[str]] = {}
    for name, query in all_queries().items():
        await connection.execute(f"PREPARE audited AS {query.sql}")
        count = await connection.fetchval(
            "SELECT cardinality(parameter_types) FROM pg_prepared_statements WHERE name = 'audited'"
        )
        arguments = f"({', '.join(['NULL'] * count)})" if count else ""
        plan = await connection.fetchval(f"EXPLAIN (FORMAT JSON) EXECUTE audited{arguments}")
        await connection.execute("DEALLOCATE audited")
        for index in _indexes_in(json.loads(plan)[0]["Plan"]):
            users.setdefault(index, set()).add(name)
    return users


def _indexes_in(node: dict[str, Any]) -> Iterator[str]:
    if "Index Cond" in node:
        yield node["Index Name"]
    yield from node.get("Conflict Arbiter Indexes", ())
    for child in node.get("Plans", ()):
        yield from _indexes_in(child)


def main() -> int:
    with scratch_database(connections=5) as url:
        migrate(url)
        listing, faults = asyncio.run(audit(url))
    print("\n".join([*listing, *(f"FAULT: {fault}" for fault in faults)]))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
