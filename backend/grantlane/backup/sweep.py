"""Write the archives of what changed, and delete those that are no longer needed."""

from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from grantlane import facade
from grantlane.backup import archive, names, queries, snapshot
from grantlane.backup.errors import BackupError
from grantlane.backup.names import Name
from grantlane.backup.shelf import shelf_of
from grantlane.call import NOBODY, Call
from grantlane.db.query import Query
from grantlane.flags.recorder import Recorder
from grantlane.jobs.causes import Blocked
from grantlane.jobs.model import Job, today


async def back_up(call: Call, account: UUID | None) -> Name | None:
    """Returns the archive, if there was a change to write. Raises Blocked."""
    try:
        shelf = shelf_of(call)
    except BackupError as error:
        raise Blocked(str(error)) from None
    try:
        return await _back_up(call, account) if account is None else await _back_up_account(call, account)
    except (BackupError, OSError):
        # Failures in a row would not tell: between them are the accounts that have nothing to write.
        call.db.release()
        if fault := await shelf.fault():
            raise Blocked(f"no archive can be written to {shelf.place}: {fault}") from None
        raise


async def _back_up_account(call: Call, account: UUID) -> Name | None:
    """The snapshot writes nothing, so damage that it meets is mended and flagged here."""
    call = replace(call, account=account, flags={})
    try:
        written = await _back_up(call, account)
    except facade.Damaged:
        for (realm,) in await call.db.fetch(queries.REALMS, account):
            await facade.load(theirs := replace(call, realm=realm, flags={}))
            await call.kept(Recorder).store(theirs)
        written = await _back_up(call, account)
    await call.kept(Recorder).store(call)
    return written


async def _back_up(call: Call, account: UUID | None) -> Name | None:
    shelf, written = shelf_of(call), None
    with archive.scratch() as file:
        writer = archive.Writer(file, account, b"" if account else archive.secret_mark(call))
        rows = await snapshot.take(call, account, writer)
        call.db.release()  # a slow bucket must not hold a connection
        if account and not rows:
            return None
        checksum, size = writer.finish()
        kept = await shelf.of(account)
        if not kept or (kept[-1].checksum, kept[-1].size) != (checksum, size):
            # The newest must sort last, even if the clock was set back.
            at = max(
                [call.now.replace(microsecond=0), *(name.at + timedelta(seconds=1) for name in kept[-1:])]
            )
            written = Name(at, checksum, size, account)
            await shelf.add(written, file)
    if expired := names.expired(kept, call.now):
        await shelf.verify(kept[len(expired)])  # a good archive never makes way for a damaged one
        for name in expired:
            await shelf.remove(name)
    return written


async def conclude(call: Call) -> Name | None:
    """Back up the shared tables, and delete the archives of deleted accounts. Neither waits on the other."""
    # A server that was started on an empty database must not age the lost one's archive out with its own.
    if not await call.db.one(queries.ACCOUNTS_AFTER, NOBODY) and not await call.db.one(
        queries.DELETED_AFTER, NOBODY
    ):
        return None
    try:
        written = await back_up(call, None)
    except BackupError:
        await _forget_deleted(call)
        raise
    await _forget_deleted(call)
    return written


async def _forget_deleted(call: Call) -> None:
    async for account in listed(call, queries.DELETED_AFTER):
        await shelf_of(call).forget(account)


async def listed(call: Call, query: Query) -> AsyncIterator[UUID]:
    after = NOBODY
    while page := await call.db.fetch(query, after):
        call.db.release()
        for (after,) in page:
            yield after


async def _visit(call: Call, _: str) -> None:
    await back_up(call, call.account)


async def _finish(call: Call, _: str) -> None:
    await conclude(call)


async def _wanted(call: Call) -> str | None:
    return await today(call) if call.settings.backup_url else None


JOB = Job("backup", _visit, _finish, _wanted)
