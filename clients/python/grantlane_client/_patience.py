"""For keyed calls that make sense only now, and so do not wait in the outbox."""

import asyncio
from itertools import count
from typing import TypeVar

from grantlane_client._calls import Call
from grantlane_client._errors import GrantlaneError, is_passing
from grantlane_client._sync import Sync

_T = TypeVar("_T")


async def patiently(sync: Sync, call: Call[_T], tries: float) -> _T:
    """Send it again while the server is away, `tries` times in all or until the lane is closed."""
    session = sync.link.session
    for attempt in count(1):
        if sync.is_closed:
            break
        try:
            return await session.call(call)
        except GrantlaneError as error:
            if not is_passing(error) or error.code == "account_changed" or attempt >= tries:
                raise
        await asyncio.sleep(session.pause or min(attempt / 2, 2))
    raise GrantlaneError("closed", "the lane is closed")
