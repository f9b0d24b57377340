"""Store the flags that a request raised: at most one row for each account, kind and minute."""

import logging
from datetime import datetime
from uuid import UUID

from grantlane.base.errors import Refusal
from grantlane.platform.call import Call
from grantlane.platform.flags import queries

log = logging.getLogger("grantlane")


class Recorder:
    """The primary key holds the rule across workers. This remembers the minute, so a storm sends nothing."""

    def __init__(self) -> None:
        self._minute: datetime | None = None
        self._stored: set[tuple[UUID, str]] = set()

    async def store(self, call: Call) -> None:
        if not call.flags:
            return
        minute = call.now.replace(second=0, microsecond=0)
        if minute != self._minute:
            self._minute, self._stored = minute, set()
        stored = self._stored
        for kind, note in call.flags.items():
            if (call.account, kind) in stored:
                continue
            try:
                await call.db.run(queries.RAISE, call.account, minute, kind, call.realm, note, call.now)
            except Refusal:  # the request's own outcome stands
                log.warning("Could not store the flag %s of account %s", kind, call.account)
                return
            stored.add((call.account, kind))
