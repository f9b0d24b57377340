"""Where an archive is kept, and for how long. Its name says whose it is, when it was taken, and its checksum."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

KEPT_FOR = timedelta(days=30)
ACCOUNTS = "accounts"

_TIME = "%Y%m%dT%H%M%SZ"
_PATH = re.compile(r"(?:shared|accounts/([0-9a-f-]{36}))/([0-9]{8}T[0-9]{6}Z)-([0-9a-f]{64})\.zst")


class Name(NamedTuple):
    at: datetime
    # SHA-256 of the file. No time is inside it, so an account that has not changed gives the same again.
    checksum: str
    size: int
    # None for the shared archive.
    account: UUID | None

    @property
    def path(self) -> str:
        return f"{folder_of(self.account)}/{self.at.astimezone(UTC):{_TIME}}-{self.checksum}.zst"


def folder_of(account: UUID | None) -> str:
    return "shared" if account is None else f"{ACCOUNTS}/{account}"


def parse(path: str, size: int) -> Name | None:
    """None for a file that is not ours."""
    if match := _PATH.fullmatch(path):
        account, time, checksum = match.groups()
        try:
            return Name(datetime.fromisoformat(time), checksum, size, UUID(account) if account else None)
        except ValueError:
            pass
    return None


def in_effect(names: Sequence[Name], at: datetime | None) -> Name | None:
    """Of one account's archives, oldest first: the last that was taken by `at`."""
    return next((name for name in reversed(names) if at is None or name.at <= at), None)


def expired(names: Sequence[Name], now: datetime) -> Sequence[Name]:
    """Those that were already replaced when the period began. The last one never is."""
    oldest_needed = in_effect(names, now - KEPT_FOR)
    return names[: names.index(oldest_needed)] if oldest_needed else []
