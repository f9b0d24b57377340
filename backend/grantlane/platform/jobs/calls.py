"""Calls outside a request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from grantlane.platform.call import NOBODY, Call

NewCall = Callable[[], Call]


@contextmanager
def calling(new_call: NewCall, account: UUID = NOBODY) -> Iterator[Call]:
    """The connection goes back to the pool afterwards, where a waiting player is first in line."""
    call = new_call()
    call.account = account
    try:
        yield call
    finally:
        call.db.release()
