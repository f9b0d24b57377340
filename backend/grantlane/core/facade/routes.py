from asyncpg import Record
from msgspec import Struct
from xxhash import xxh3_64_digest

from grantlane.base.errors import Refusal
from grantlane.base.offload import offload
from grantlane.core.facade import monolith, parts, queries
from grantlane.core.facade.snapshot import LAYOUT, MARKS, Damaged
from grantlane.core.facade.stored import Stored
from grantlane.platform.call import Call
from grantlane.platform.web.door import door


class Part(Struct):
    """`ver` is the version that last changed it. `stored_bytes` is the size of its row, as of the last fold."""

    name: str
    ver: int
    bytes: int
    stored_bytes: int


class Watermark(Struct):
    ver: int
    generation: int


class Parts(Struct):
    """`in_step` says whether the watermark matches the monolith's `ver` and `generation`.

    The journal's figures count the entries since the base. `overlay_bytes` is what the monolith holds besides
    its base, which is the same as `journal_bytes` once the realm has been used by this release.
    """

    ver: int
    generation: int
    bytes: int
    base_bytes: int
    overlay_bytes: int
    watermark: Watermark | None
    in_step: bool
    parts: list[Part]
    journal_entries: int
    journal_bytes: int


@door("GET", "/api/ops/parts", "ops")
async def list_parts(call: Call) -> Parts:
    """Each part's size and version, beside the watermark.

    It shows the tables as they are, and repairs nothing.
    """
    realm = call.account, call.realm
    async with call.db.transaction():
        await call.db.fetch(queries.one_moment())
        row, sizes = await monolith.fetch(call), await call.db.one(queries.SIZES, *realm)
        rows = {each["name"]: each for each in await call.db.fetch(queries.LIST_PARTS, *realm)}
    if row is None or sizes is None:
        raise Refusal("not_found", f"the account has no realm {call.realm!r}")
    try:
        stored = await monolith.build(call, row)
        listed = await offload(stored.size, lambda: _current(stored, rows))
    except Damaged:
        listed = [Part(name, each["ver"], each["size"], each["stored"]) for name, each in rows.items()]
    return Parts(
        ver=row["ver"],
        generation=row["generation"],
        bytes=row["size"],
        base_bytes=sizes["base"],
        overlay_bytes=sizes["overlay"] + sizes["deltas"],
        watermark=None
        if sizes["mark_ver"] is None
        else Watermark(sizes["mark_ver"], sizes["mark_generation"]),
        in_step=row["in_step"],
        parts=sorted(
            (each for each in listed if each.name not in (LAYOUT, MARKS)), key=lambda each: each.name
        ),
        journal_entries=sizes["entries"],
        journal_bytes=sizes["deltas"],
    )


def _current(stored: Stored, rows: dict[str, Record]) -> list[Part]:
    return [
        Part(
            name,
            parts.changed_in(stored, name, rows.get(name), xxh3_64_digest(text)),
            len(text) - text.count(b"\n"),
            rows[name]["stored"] if name in rows else 0,
        )
        for name, text in stored.snapshot.pieces().items()
    ]


DOORS = [list_parts]
