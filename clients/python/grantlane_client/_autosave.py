"""The background task: it keeps the copy current, and decides when a round is due."""

import asyncio
import random
import time
from contextlib import suppress

from grantlane_client._errors import is_passing
from grantlane_client._sync import Sync

# A crash loses no more play than this.
_CAPTURE_SECONDS = 1
# Reading a very large state is slow, so it may take only one part in this many of the time.
_CAPTURE_SHARE, _LONGEST_GAP_SECONDS = 20, 15
# How soon an idle client learns of gifts, and of another device.
_POLL_SECONDS = 30
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 1, 30


class Autosave:
    def __init__(self, sync: Sync, seconds: float) -> None:
        self._sync, self._seconds = sync, seconds
        self._wanted = asyncio.Event()
        # Apart, so that a request that hangs does not stop the copy from being kept.
        self._tasks = [asyncio.create_task(self._capture()), asyncio.create_task(self._send())]

    def hurry(self) -> None:
        self._wanted.set()

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    async def _capture(self) -> None:
        cost = 0.0
        while True:
            await asyncio.sleep(
                max(min(_CAPTURE_SECONDS, self._seconds), min(cost * _CAPTURE_SHARE, _LONGEST_GAP_SECONDS))
            )
            self._sync.notice_sleep()
            began = time.thread_time()
            self._sync.link.mirror.look()
            cost = time.thread_time() - began
            self._sync.link.device.mend()
            self._sync.show()

    async def _send(self) -> None:
        sync, backoff = self._sync, _FIRST_RETRY_SECONDS
        polled_at = saved_at = time.monotonic()
        while True:
            has_failed_to_load = sync.link.mirror.error and not sync.link.mirror.is_attached
            if has_failed_to_load or (
                sync.trouble and (is_passing(sync.trouble) or sync.trouble.code == "rewound")
            ):
                # With jitter, so that a server that comes back is not met by every client at once.
                await asyncio.sleep(max(sync.link.session.pause, backoff * random.uniform(0.5, 1)))
                backoff = min(2 * backoff, _LAST_RETRY_SECONDS)
                self.hurry()
            else:
                backoff = _FIRST_RETRY_SECONDS
                due = min(saved_at + self._seconds, polled_at + _POLL_SECONDS)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wanted.wait(), due - time.monotonic())
            async with sync.turn:
                now = time.monotonic()
                poll = now >= polled_at + _POLL_SECONDS
                self._wanted.clear()
                await sync.round(poll=poll, asked=False)
                saved_at, polled_at = time.monotonic(), now if poll else polled_at
                if sync.outbox.due() and not sync.trouble:
                    self.hurry()
