"""Who may use the ops doors."""

import hmac

from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.web.door import Door


async def admit(call: Call, door: Door, key: bytes) -> str:
    """Returns the key's name."""
    if not hmac.compare_digest(key, call.settings.ops_key.encode()):
        raise Refusal("unauthorized", "this door takes the ops key")
    return "root"
