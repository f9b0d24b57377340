"""Earlier versions, for as long as the journal has them."""

from datetime import datetime

from asyncpg import Record

from grantlane.call import Call
from grantlane.facade import queries
from grantlane.facade.monolith import REPLAY_COST, compute
from grantlane.facade.replay import Replay, Version
from grantlane.facade.snapshot import Damaged, Snapshot


async def stretch(call: Call, ver: int) -> list[Record]:
    """The journal's rows up to `ver`, from the last base at or before it. `replay.versions` reads them."""
    return await call.db.fetch(queries.STRETCH, call.account, call.realm, ver)


def weight(rows: list[Record]) -> int:
    """About how many bytes of work it is to build the last of them."""
    return sum([REPLAY_COST * len(row["base"] or row["delta"] or b"") for row in rows])


async def version(call: Call, ver: int) -> Version | None:
    """None if the journal has no such version, or has it no longer."""
    rows = await stretch(call, ver)
    if not rows or rows[-1]["ver"] != ver:
        return None
    last = rows[-1]

    def build() -> Version:
        replay = Replay(Snapshot(), {})
        try:
            for row in rows:
                replay.add(row["base"] or row["delta"])
            return Version(ver, last["at"], last["schema"], replay.snapshot(last["checksum"]))
        except Damaged:
            return Version(ver, last["at"], last["schema"], None)

    return await compute(call, last["size"] + weight(rows), build)


async def ver_at(call: Call, moment: datetime) -> int | None:
    """The version that stood then. None if the journal starts later."""
    found: int | None = await call.db.value(queries.VER_AT, call.account, call.realm, moment)
    return found
