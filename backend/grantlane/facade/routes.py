from msgspec import Struct

from grantlane.call import Call
from grantlane.errors import Refusal
from grantlane.facade import queries
from grantlane.web.door import door


class Part(Struct):
    """`ver` is the version that last changed it. `stored_bytes` is its size once compressed."""

    name: str
    ver: int
    bytes: int
    stored_bytes: int


class Watermark(Struct):
    ver: int
    generation: int


class Parts(Struct):
    """`in_step` says whether the watermark matches the monolith's `ver` and `generation`."""

    ver: int
    generation: int
    bytes: int
    base_bytes: int
    overlay_bytes: int
    watermark: Watermark | None
    in_step: bool
    parts: list[Part]


@door("GET", "/api/ops/parts", "ops")
async def list_parts(call: Call) -> Parts:
    """Each part's size and version, beside the watermark.

    It shows the tables as they are, and repairs nothing.
    """
    rows = await call.db.fetch(queries.LIST_PARTS, call.account, call.realm)
    if not rows:
        raise Refusal("not_found", f"the account has no realm {call.realm!r}")
    ver, generation, size, base, overlay, mark_ver, mark_generation, *_ = rows[0]
    mark = None if mark_ver is None else Watermark(mark_ver, mark_generation)
    parts = [Part(*row[-4:]) for row in rows if row["name"] is not None]
    return Parts(ver, generation, size, base, overlay, mark, mark == Watermark(ver, generation), parts)


DOORS = [list_parts]
