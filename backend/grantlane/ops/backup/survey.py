"""`grantlane backup list`, `verify` and `rekey`. They need no database."""

from collections import Counter
from collections.abc import AsyncIterator
from datetime import datetime
from uuid import UUID

from grantlane.ops.backup.archive_store import ArchiveStore
from grantlane.ops.backup.errors import BackupError
from grantlane.ops.backup.names import Name
from grantlane.ops.backup.tally import tally, told


async def show(store: ArchiveStore, account: UUID | None) -> int:
    """Every archive of one account, or the newest of each."""
    async for group in groups(store, account):
        for name in group if account else group[-1:]:
            count = "" if account else f"  newest of {len(group)}"
            key = f"  key {name.key}" if name.key else ""
            print(f"{name.account or 'shared'!s:36}  {spelled(name.at)}  {name.size:>10} bytes{key}{count}")
    return 0


async def verify(store: ArchiveStore, account: UUID | None) -> int:
    counts = await check_each(store, (name async for group in groups(store, account) for name in group))
    print(f"Archives: {told(counts)}.")
    return 1 if counts["failed"] else 0


async def rekey(store: ArchiveStore, account: UUID | None) -> int:
    async def change(name: Name) -> str:
        if name.key == store.keyring.tag:
            return "unchanged"
        await store.rekey(name)
        return "encrypted anew"

    if not store.keyring.tag:
        raise BackupError("GRANTLANE_BACKUP_KEYS is not set; `grantlane backup keygen` makes a key")
    every = (name async for group in groups(store, account) for name in group)
    counts = await tally(every, change, lambda name: name.path)
    print(f"Archives: {told(counts)}.")
    return 1 if counts["failed"] else 0


async def require_any(store: ArchiveStore, account: UUID | None) -> int:
    await anext(groups(store, account))
    return 0


async def groups(store: ArchiveStore, account: UUID | None) -> AsyncIterator[list[Name]]:
    """One account's archives, or the shared ones and then each account's. Raises BackupError if there are none."""
    if found := await store.of(account):
        yield found
    if account is None:
        async for found in store.by_account():
            yield found
    if not found:
        what = f"is no archive of the account {account}" if account else "are no archives"
        raise BackupError(f"there {what} in {store.place}")


async def check_each(store: ArchiveStore, archives: AsyncIterator[Name]) -> Counter[str]:
    async def check(name: Name) -> str:
        await store.verify(name)
        return "sound"

    return await tally(archives, check, lambda name: name.path)


def spelled(at: datetime) -> str:
    return at.isoformat(timespec="seconds").replace("+00:00", "Z")
