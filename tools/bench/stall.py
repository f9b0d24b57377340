"""The longest that one player waits while another's 16 MB save is handled by the same worker."""

import asyncio
import time
from random import Random

from tools.bench.http import Connection
from tools.bench.players import Player, Request
from tools.bench.rig import Rig
from tools.bench.tower_save import TowerSave, items_needed

# Times the usual cold data, to come just under the default limit.
_COLD = 115


def big_save() -> TowerSave:
    minted = [
        {
            "uid": f"{n:016d}",
            "id": "oak-club",
            "name": "Oak Club",
            "lane": "weapon",
            "tier": 1,
            "grade": "common",
        }
        for n in range(items_needed(_COLD))
    ]
    return TowerSave(Random(0), minted, 0, _COLD)


async def stalls(rig: Rig, times: int) -> dict[str, list[float]]:
    """In milliseconds, by what the large request was."""
    save = big_save()
    found: dict[str, list[float]] = {}
    for _ in range(times):
        for server, name in (
            (rig.plain, "with no `[inventory]`"),
            (rig.tower, "whose items are all unknown"),
        ):
            large, small = await Player.join(rig, server), await Player.join(rig, server)
            await small.http.send(*small.whole(b'{"n":0}'))
            requests = {f"First upload, {name}": large.whole(save.text())}
            if server is rig.plain:
                save.battle()
                requests |= {"Next upload": large.whole(save.text()), "Load": ("GET", "/api/save", b"")}
            for what, request in requests.items():
                found.setdefault(what, []).append(await _longest_wait(small, large.http, request))
    return found


async def _longest_wait(small: Player, http: Connection, request: Request) -> float:
    """The large request goes from a thread, so that copying its bytes is not taken for the server's delay."""

    async def send() -> None:
        own = Connection(http.port, http.bearer)
        await own.send(*request)
        own.close()

    large = asyncio.create_task(asyncio.to_thread(asyncio.run, send()))
    longest = 0.0
    while not large.done():
        started = time.perf_counter()
        await small.http.send(*small.patch([{"op": "replace", "path": "/n", "value": small.ver}]))
        longest = max(longest, time.perf_counter() - started)
    await large
    return longest * 1000
