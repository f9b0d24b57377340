"""Which saves changed one value?"""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from grantlane.base.document import pointer
from grantlane.base.errors import Refusal
from grantlane.config.model import MAX_INTEGER
from grantlane.core.save import rewind
from grantlane.core.save.rewind import Source
from grantlane.ops.support.readings import Glimpse, Readings
from grantlane.platform.call import Call
from grantlane.platform.web.door import door


class WhichValue(Struct):
    pointer: Annotated[str, Meta(max_length=1000)]
    # The oldest version that could be read so far, or 0; and the oldest that was tried.
    cursor: Annotated[str, Meta(pattern=r"^[0-9]{1,18}-[0-9]{1,18}(?!\n)$")] | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class ValueChange(Struct):
    """The value was `before` in the version `since`, and `after` in this one. Both are as in a difference.

    If it is `exact`, this very version changed it. Otherwise versions in between are pruned, lost or damaged, and
    any of them may have. `since` is null for a realm's first save.
    """

    id: int | None
    ver: int
    saved_at: datetime
    kind: Literal["came", "went", "changed"]
    before: str | None
    after: str | None
    exact: bool
    since: Source | None


class ValueChanges(Struct):
    """`reached` is the oldest version read so far, and `value` what it holds. `damaged` counts this page's."""

    changes: list[ValueChange]
    reached: Source | None = None
    value: str | None = None
    damaged: int = 0
    next: str | None = None


@door("GET", "/api/ops/changes", "ops")
async def list_changes(call: Call, query: WhichValue) -> ValueChanges:
    """The versions in which the value at a JSON Pointer came, went or changed, newest first.

    A page's work is bounded, so it may hold no change and still have a `next`.
    """
    try:
        readings = Readings(call, pointer.parse(query.pointer))
    except ValueError as error:
        raise Refusal("bad_request", f"in `pointer`: {error}") from None
    await rewind.ensure_journal(call)
    newer_ver, tried = map(int, query.cursor.split("-")) if query.cursor else (0, MAX_INTEGER)
    newer, after = await _resumed(readings, newer_ver) if newer_ver else (None, Glimpse())
    page = ValueChanges([])
    async for source, before in readings.below(tried):
        tried = source.ver
        if before is None:
            page.damaged += 1
            continue
        if newer and before != after:
            page.changes.append(_change(source, before, newer, after))
        newer, after = source, before
        if len(page.changes) == query.limit:
            break
    came_first = newer is not None and newer.ver == 1 and after != Glimpse()
    if readings.is_cut_short or (len(page.changes) == query.limit and (tried > 1 or came_first)):
        page.next = f"{newer.ver if newer else 0}-{tried}"
    elif newer and came_first:
        page.changes.append(_change(None, Glimpse(), newer, after))
    page.reached, page.value = newer, after.excerpt
    return page


async def _resumed(readings: Readings, ver: int) -> tuple[Source, Glimpse]:
    """Going on without this version would pass over a change just before it."""
    reading = await readings.of(ver)
    if reading is None or reading.glimpse is None:
        raise Refusal("not_found", f"ver {ver}, where the cursor stands, can no longer be read; start again")
    return reading.source, reading.glimpse


def _change(older: Source | None, before: Glimpse, newer: Source, after: Glimpse) -> ValueChange:
    return ValueChange(
        newer.id,
        newer.ver,
        newer.saved_at,
        "came" if before.excerpt is None else "went" if after.excerpt is None else "changed",
        before.excerpt,
        after.excerpt,
        exact=older is None or older.ver + 1 == newer.ver,
        since=older,
    )


DOORS = [list_changes]
