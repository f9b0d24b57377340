"""Which archives there are. It lists them, and opens none."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from grantlane.backup.errors import BackupError
from grantlane.backup.shelf import shelf_of
from grantlane.call import Call
from grantlane.web.door import door

_LISTED = 100


class WhoseArchives(Struct):
    account: UUID | None = None


class Archive(Struct):
    at: datetime
    bytes: int
    path: str


class Archives(Struct):
    """`place` is null if backups are off. `error` says why it could not be listed."""

    place: str | None
    archives: list[Archive]
    more: bool = False
    error: str | None = None


# Not `ops_any`, which would refuse an account that is left only in its archives.
@door("GET", "/api/ops/backups", "ops_all")
async def list_archives(call: Call, query: WhoseArchives) -> Archives:
    """The newest 100 archives of an account or, without one, of the shared tables."""
    place = call.settings.backup_url
    if place is None:
        return Archives(None, [])
    call.db.release()  # a slow bucket must not hold a connection
    try:
        names = await shelf_of(call).of(query.account)
    except BackupError as error:
        return Archives(place, [], error=str(error))
    except OSError as error:
        return Archives(place, [], error=error.strerror or type(error).__name__)
    newest = [Archive(name.at, name.size, name.path) for name in reversed(names[-_LISTED:])]
    return Archives(place, newest, more=len(names) > _LISTED)


DOORS = [list_archives]
