"""The run's own way into the database, past the servers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import asyncpg

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]


@asynccontextmanager
async def connected(database_url: str) -> AsyncIterator["Connection"]:
    connection = await asyncpg.connect(database_url)
    try:
        yield connection
    finally:
        await connection.close()


async def fetch(database_url: str, sql: str, *arguments: object) -> list[asyncpg.Record]:
    async with connected(database_url) as connection:
        return await connection.fetch(sql, *arguments)
