"""Bring a database up to today's schema."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, text
from sqlalchemy.ext.asyncio import create_async_engine

from grantlane.base.db.connecting import connect
from grantlane.base.db.distribute import distribute, is_distributed
from grantlane.base.db.exposure import close_tables
from grantlane.resources import migrations_folder

T = TypeVar("T")

# Any number will do that nothing else in the database takes an advisory lock on.
_LOCK = int.from_bytes(b"grantlan")
_CONNECT_SECONDS = 60


class NewerDatabase(Exception):
    pass


def migrate(database_url: str) -> None:
    """All or nothing, and safe when several servers start at once."""
    with_schema_lock(database_url, _upgrade)


def with_schema_lock(database_url: str, work: Callable[[Connection], T]) -> T:
    """Do `work` in one transaction, which no other change to the schema overlaps."""

    async def run() -> T:
        engine = create_async_engine(
            "postgresql+asyncpg://",
            poolclass=NullPool,
            async_creator=partial(connect, database_url, _CONNECT_SECONDS, statement_cache_size=0),
        )
        async with engine.begin() as connection:
            await connection.execute(text(f"SELECT pg_advisory_xact_lock({_LOCK})"))
            return await connection.run_sync(work)

    return asyncio.run(run())


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if (current := MigrationContext.configure(connection).get_current_revision()) and current not in known:
        raise NewerDatabase(f"a newer Grantlane has migrated it, to revision {current}; run that version")
    command.upgrade(config, "head")
    close_tables(connection)
    if is_distributed(connection):
        distribute(connection)  # the tables that a migration has just added
