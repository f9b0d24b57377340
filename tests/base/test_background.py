import asyncio
from contextlib import suppress

from grantlane.base.background import in_background


def test_work_that_misses_a_cancel_is_still_stopped():
    seen = []

    async def hard_of_hearing(started):
        started.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Future()
        seen.append("missed one")
        try:
            await asyncio.Future()
        finally:
            seen.append("stopped")

    async def run():
        started = asyncio.Event()
        async with asyncio.timeout(30), in_background(hard_of_hearing(started), again_seconds=0):
            await started.wait()
        return list(seen)

    assert asyncio.run(run()) == ["missed one", "stopped"]
