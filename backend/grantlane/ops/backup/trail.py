"""A restore passes no door, so it adds its own rows to the audit log."""

from dataclasses import replace

import msgspec

from grantlane.platform.call import Call
from grantlane.platform.web import audit

# No ops key can have this name.
_ACTOR = "(command line)"
_DOOR = "backup restore"


async def record(call: Call, realm: str | None, **fields: object) -> None:
    await audit.add(
        replace(call, actor=_ACTOR, address=""), _DOOR, realm, msgspec.json.encode(fields).decode()
    )
