"""A restore passes no door, so it adds its own rows to the audit log."""

import msgspec

from grantlane.call import NOBODY, Call
from grantlane.web.audit import ADD_AUDIT

# No ops key can have this name.
_ACTOR = "(command line)"
_DOOR = "backup restore"


async def record(call: Call, realm: str | None, **fields: object) -> None:
    target = None if call.account == NOBODY else call.account
    content = msgspec.json.encode(fields).decode()
    row = (int(call.now.timestamp() * 1e6), call.now, _ACTOR, "", _DOOR, target, realm, content)
    while not await call.db.run(ADD_AUDIT, *row):
        pass  # another write took the id, and has committed
