"""What `grantlane backup` does. Each prints its report and returns the exit status."""

import asyncio
import sys
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from grantlane.backup import archive, names, queries, sweep, tables
from grantlane.backup.errors import BackupError
from grantlane.backup.names import Name
from grantlane.backup.restore import restore_account, restore_shared
from grantlane.backup.shelf import Shelf, shelf_of
from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.web.service import Service, bug

T = TypeVar("T")

# Enough to keep the database busy while a disk or a bucket answers.
_AT_ONCE = 4
_PROGRESS_EVERY = 1000
# So many failures in a row are no longer about one account.
_GIVE_UP_AFTER = 20

_OTHER_SECRET = (
    "warning: the last backup was made under another secret. Put that one back before serving, "
    "or items that players won since will count as forged."
)


async def run(service: Service) -> int:
    shelf_of(service.call())

    async def visit(call: Call, account: UUID) -> str:
        return "written" if await sweep.back_up(call, account) else "unchanged"

    call = service.call()
    try:
        counts = await _each(service, sweep.listed(call, queries.ACCOUNTS_AFTER), visit, str)
        shared = await sweep.conclude(call)
    finally:
        call.db.release()
    print(f"Accounts: {_told(counts)}. Shared tables: {'written' if shared else 'unchanged'}.")
    return 1 if counts["failed"] else 0


async def show(service: Service, account: UUID | None) -> int:
    """Every archive of one account, or the newest of each."""
    async for group in _groups(shelf_of(service.call()), account):
        for name in group if account else group[-1:]:
            count = "" if account else f"  newest of {len(group)}"
            print(f"{name.account or 'shared'!s:36}  {_time(name.at)}  {name.size:>10} bytes{count}")
    return 0


async def verify(service: Service, account: UUID | None) -> int:
    shelf = shelf_of(service.call())
    counts = await _verify(service, (name async for group in _groups(shelf, account) for name in group))
    print(f"Archives: {_told(counts)}.")
    return 1 if counts["failed"] else 0


async def restore(
    service: Service, account: UUID | None, at: datetime | None, *, dry_run: bool, only_missing: bool
) -> int:
    """One account, or with None all of them and the shared tables."""
    shelf = shelf_of(service.call())
    too_new = 0

    async def chosen() -> AsyncIterator[Name]:
        nonlocal too_new
        too_new = 0
        async for group in _groups(shelf, account):
            if group[0].account and (name := names.in_effect(group, at)):
                yield name
            elif group[0].account:
                too_new += 1

    async def put_back(call: Call, name: Name) -> str:
        if name.account in deleted:
            return "deleted"
        outcome = await restore_account(call, name, dry_run=dry_run, only_missing=only_missing)
        if outcome.realms or (account and outcome.what == "brought back"):
            realms = "".join(f", realm {realm!r}" for realm in outcome.realms)
            print(f"{name.account}: {outcome.what} to {_time(name.at)}{realms}")
        if outcome.taken:
            print(f"{name.account}: another account now holds some of its {', '.join(sorted(outcome.taken))}")
        return outcome.what

    shared = await shelf.of(None)
    then = None if account else names.in_effect(shared, at)
    for name in filter(None, {then, *shared[-1:]}):
        async with shelf.checked(name) as file:
            if name == shared[-1] and archive.header_of(file).secret_mark != archive.secret_mark(
                service.call()
            ):
                print(_OTHER_SECRET, file=sys.stderr)
    checked = await _verify(service, chosen())
    if checked["failed"]:
        raise BackupError(f"nothing was restored, since {checked['failed']} of the archives cannot be read")
    if not checked:
        raise BackupError(f"there is no archive from {_time(at) if at else 'now'} or before")
    # A deletion holds whatever the date. A real run puts the deletions in the database, where they are looked up.
    deleted = await _deleted_yet_kept(shelf, shared[-1]) if shared and dry_run else set()
    if shared and not dry_run:
        call = service.call()
        try:
            await restore_shared(call, shared[-1], only=tables.DELETED)
            if then:
                await restore_shared(call, then)
        finally:
            call.db.release()
    counts = await _each(service, chosen(), put_back, lambda name: name.path)
    counts["with no archive that old"] = too_new
    print(f"{'Dry run, so nothing was written. ' if dry_run else ''}Accounts: {_told(counts)}.")
    return 1 if counts["failed"] or (account and counts["deleted"]) else 0


async def _deleted_yet_kept(shelf: Shelf, shared: Name) -> set[UUID]:
    """As a rule there are none, since the sweep deletes their archives first."""
    found = set()
    async with shelf.checked(shared) as file:
        for record in archive.records(file, shared):
            if isinstance(record, archive.Rows) and record.table == tables.DELETED:
                accounts = [UUID(row[record.columns.index("account_id")]) for row in record.rows]
                found |= {account for account in accounts if await shelf.of(account)}
    return found


async def _groups(shelf: Shelf, account: UUID | None) -> AsyncIterator[list[Name]]:
    """One account's archives, or the shared ones and then each account's. Raises BackupError if there are none."""
    if found := await shelf.of(account):
        yield found
    if account is None:
        async for found in shelf.by_account():
            yield found
    if not found:
        raise BackupError(
            f"there is no archive of the account {account}" if account else "there are no archives"
        )


async def _verify(service: Service, archives: AsyncIterator[Name]) -> Counter[str]:
    async def check(call: Call, name: Name) -> str:
        await shelf_of(call).verify(name)
        return "sound"

    return await _each(service, archives, check, lambda name: name.path)


async def _each(
    service: Service,
    items: AsyncIterator[T],
    work: Callable[[Call, T], Awaitable[str]],
    label: Callable[[T], str],
) -> Counter[str]:
    """Count what `work` says of each item. One that fails is reported, and the rest go on."""
    counts: Counter[str] = Counter()
    running: set[asyncio.Task[None]] = set()
    in_a_row = 0

    async def attempt(item: T) -> None:
        nonlocal in_a_row
        call = service.call()
        try:
            result = await work(call, item)
            in_a_row = 0
        except Exception as error:
            told = error if isinstance(error, BackupError | Refusal | OSError) else bug("backup", error)
            where = "" if label(item) in str(told) else f"{label(item)}: "
            print(f"{where}{told}", file=sys.stderr)
            result, in_a_row = "failed", in_a_row + 1
        finally:
            call.db.release()
        counts[result] += 1
        if counts.total() % _PROGRESS_EVERY == 0:
            print(f"So far: {_told(counts)}", file=sys.stderr)

    try:
        async for item in items:
            if len(running) >= _AT_ONCE:
                _, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            if in_a_row >= _GIVE_UP_AFTER:
                raise BackupError(f"stopped after {in_a_row} failures in a row")
            running.add(asyncio.create_task(attempt(item)))
    finally:
        await asyncio.gather(*running)
    return counts


def _told(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in sorted(counts.items()) if count) or "none"


def _time(at: datetime) -> str:
    return at.isoformat(timespec="seconds").replace("+00:00", "Z")
