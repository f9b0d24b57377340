"""argon2, off the event loop and a few at a time."""

import asyncio
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from grantlane.base.errors import Refusal
from grantlane.platform.call import Call

T = TypeVar("T")

# OWASP's minimum for argon2id. It takes 19 MiB, which a small server can spare for each thread.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_threads = ThreadPoolExecutor(2, "grantlane-argon2")
# About a second's work.
_WAITING = 64


class _Queue:
    length = 0


async def hashed(call: Call, password: str) -> str:
    return await _in_turn(call, lambda: _hasher.hash(_normalised(password)))


async def matches(call: Call, stored: str | None, password: str) -> bool:
    """With nothing stored it does the same work, so that the time does not tell which emails are known."""
    if stored is None:
        await hashed(call, password)
        return False
    try:
        return await _in_turn(call, lambda: _hasher.verify(stored, _normalised(password)))
    except VerifyMismatchError:
        return False


def _normalised(password: str) -> str:
    """Keyboards differ in how they spell an accent."""
    return unicodedata.normalize("NFKC", password)


async def _in_turn(call: Call, work: Callable[[], T]) -> T:
    assert not call.db.in_transaction
    call.db.release()
    queue = call.kept(_Queue)
    if queue.length >= _WAITING:
        raise Refusal("unavailable", "too many passwords are being checked; try again", retry_after=1)
    queue.length += 1
    try:
        return await asyncio.get_running_loop().run_in_executor(_threads, work)
    finally:
        queue.length -= 1
