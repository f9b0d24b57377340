"""Write the archives of what changed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from grantlane.core import facade
from grantlane.ops.backup import archive, pruning, queries, snapshot
from grantlane.ops.backup.archive_store import ArchiveStore, store_of
from grantlane.ops.backup.errors import BackupError
from grantlane.ops.backup.names import Name
from grantlane.platform.call import Call
from grantlane.platform.flags.recorder import Recorder
from grantlane.platform.jobs.causes import Blocked
from grantlane.platform.jobs.model import Job, today


class _Causes:
    """The closed periods and broadcasts that this worker knows to be in a shared archive."""

    def __init__(self) -> None:
        self.archived: set[tuple[str, str]] = set()
        self.turn = asyncio.Lock()


async def begin(call: Call) -> None:
    """Raises Blocked. A command that was run without the server's keys must not leave plain archives."""
    async with _blaming_the_place(call) as store:
        if not store.keyring.tag and any(name.key for name in (await store.of(None))[-1:]):
            raise Blocked(
                f"the archives in {store.place} are encrypted, and GRANTLANE_BACKUP_KEYS is not set; "
                "set it, or give GRANTLANE_BACKUP_URL another place for plain ones"
            )


async def back_up(call: Call, account: UUID | None) -> Name | None:
    """Returns the archive, if there was a change to write. Raises Blocked."""
    async with _blaming_the_place(call):
        written, kept = await (_write(call, None) if account is None else _write_account(call, account))
        await pruning.prune(call, kept)
        return written


@asynccontextmanager
async def _blaming_the_place(call: Call) -> AsyncIterator[ArchiveStore]:
    try:
        store = store_of(call)
    except BackupError as error:
        raise Blocked(str(error)) from None
    try:
        yield store
    except (BackupError, OSError):
        # Failures in a row would not tell: between them are the accounts that have nothing to write.
        call.db.release()
        if fault := await store.fault():
            raise Blocked(f"no archive can be written to {store.place}: {fault}") from None
        raise


async def _write_account(call: Call, account: UUID) -> tuple[Name | None, list[Name]]:
    """The snapshot writes nothing, so damage that it meets is mended and flagged here."""
    call = replace(call, account=account, flags={})
    try:
        result = await _write(call, account)
    except facade.Damaged:
        for (realm,) in await call.db.fetch(queries.REALMS, account):
            await facade.load(theirs := replace(call, realm=realm, flags={}))
            await call.kept(Recorder).store(theirs)
        result = await _write(call, account)
    await call.kept(Recorder).store(call)
    call.db.release()
    return result


async def _write(call: Call, account: UUID | None) -> tuple[Name | None, list[Name]]:
    """Returns the new archive, if any, and all that there now are."""
    store = store_of(call)
    with archive.scratch() as file:
        writer = archive.Writer(file, account, b"" if account else archive.secret_mark(call))
        rows = await snapshot.take(call, account, writer)
        call.db.release()  # a slow bucket must not hold a connection
        if account and not rows:
            return None, []
        checksum, size = writer.finish()
        kept = await pruning.kept_of(call, account)
        if kept and kept[-1].holds(checksum, size, store.keyring.tag):
            return None, kept
        if account:
            await _write_causes_first(call, account)
        # The newest must sort last, even if the clock was set back.
        at = max([call.now.replace(microsecond=0), *(name.at + timedelta(seconds=1) for name in kept[-1:])])
        written = await store.add(Name(at, checksum, size, account), file)
        return written, [*kept, written]


async def _write_causes_first(call: Call, account: UUID) -> None:
    """The sweep may never reach its end. A prize without its period's places would be won again, by another."""
    known = call.kept(_Causes)
    causes = {(kind, name) for kind, name in await call.db.fetch(queries.CAUSES, account)}
    call.db.release()
    if causes <= known.archived:
        return
    async with known.turn:
        if not causes <= known.archived:
            every = {(kind, name) for kind, name in await call.db.fetch(queries.ALL_CAUSES)}
            await _write(call, None)
            known.archived = every


async def conclude(call: Call) -> Name | None:
    """Back up the shared tables, and delete the archives of deleted accounts. Neither waits on the other."""
    # A server that was started on an empty database must not age the lost one's archive out with its own.
    if not await call.db.value(queries.ANY_ACCOUNT) and not await call.db.value(queries.ANY_DELETED):
        return None
    try:
        written = await back_up(call, None)
    except BackupError:
        await pruning.forget_deleted(call)
        raise
    await pruning.forget_deleted(call)
    return written


async def _start(call: Call, _: str) -> None:
    await begin(call)


async def _visit(call: Call, _: str) -> None:
    await back_up(call, call.account)


async def _finish(call: Call, _: str) -> None:
    await conclude(call)


async def _wanted(call: Call) -> str | None:
    return await today(call) if call.settings.backup_url else None


# Not `irreversible`: on a doubted clock archives are still written, and only the pruning waits.
JOB = Job("backup", _visit, _finish, _wanted, _start)
