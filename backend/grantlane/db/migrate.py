"""Bring a database up to today's schema."""

import asyncio
from functools import partial

import asyncpg
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, text
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from grantlane.resources import migrations_folder

# Any number will do that nothing else in the database takes an advisory lock on.
_LOCK = int.from_bytes(b"grantlan")


class NewerDatabase(Exception):
    pass


def migrate(database_url: str) -> None:
    """All or nothing, and safe when several servers start at once."""

    async def run() -> None:
        async with engine(database_url).begin() as connection:
            await connection.run_sync(_upgrade)

    asyncio.run(run())


def engine(database_url: str) -> AsyncEngine:
    """asyncpg reads the URL, as it does for the pool."""
    return create_async_engine(
        "postgresql+asyncpg://",
        poolclass=NullPool,
        async_creator=partial(asyncpg.connect, database_url, statement_cache_size=0),
    )


def _upgrade(connection: Connection) -> None:
    connection.execute(text(f"SELECT pg_advisory_xact_lock({_LOCK})"))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if (current := MigrationContext.configure(connection).get_current_revision()) and current not in known:
        raise NewerDatabase(f"a newer Grantlane has migrated it, to revision {current}; run that version")
    command.upgrade(config, "head")
