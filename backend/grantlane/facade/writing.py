"""Write the monolith, the changed parts and the watermark, in one statement."""

from msgspec.structs import astuple, replace

from grantlane.call import Call
from grantlane.document.model import Document
from grantlane.errors import Refusal
from grantlane.facade import monolith, queries
from grantlane.facade.head import Head
from grantlane.facade.lock import Locked
from grantlane.facade.reading import Moved, load_base, read_head, rebuild_parts, with_parts
from grantlane.facade.statement import Commit
from grantlane.facade.stored import Stored, pack, part_size

_HEAD_BYTES = 200
_WATERMARK_BYTES = 16


async def ensure_realm(tx: Locked) -> Head:
    """The realm's head, after making the realm if it is new."""
    if head := await read_head(tx):
        return head
    limit = tx.game.limits.realms
    if len(await tx.db.fetch(queries.LIST_REALMS, tx.account)) >= limit:
        raise Refusal("bad_request", f"an account has at most {limit} realms", limit=limit)
    # A lost database may have had this realm, though its backup did not.
    floor = await tx.db.value(queries.FLOOR, tx.account)
    return (await create_realm(tx, Head(lost=[0, floor] if floor else []))).head


async def create_realm(tx: Locked, head: Head) -> Stored:
    """With no save yet."""
    await tx.db.run(queries.CREATE, tx.account, tx.realm, *astuple(head))
    await tx.db.run(queries.SET_WATERMARK, tx.account, tx.realm, head.ver, head.generation)
    return Stored(head, exists=True, base={})


async def set_epoch(tx: Locked, epoch: str | None, why: str) -> None:
    await tx.db.run(queries.SET_EPOCH, tx.account, tx.realm, epoch, why)


async def commit(
    call: Call, statement: Commit, stored: Stored, head: Head, document: Document | None
) -> Stored:
    """Replace `stored`. A document of None empties the realm. Raises Moved, having written nothing."""
    assert head.ver > stored.head.ver
    before = stored.document.parts() if stored.document else {}
    after = document.parts() if document else {}
    sizes = {name: part_size(runs) for name, runs in after.items() if before.get(name) != runs}
    gone = [name for name in before if name not in after]

    def compress() -> dict[str, bytes]:
        return {name: document.frame(after[name]) for name in sizes} if document else {}

    changed = await with_parts(call, stored, sum(sizes.values()), compress, sizes.keys)
    plan = monolith.plan(stored, after, changed)
    base = None
    if plan.folds:
        cold = [name for name in after if name not in plan.overlay]
        frames = stored.overlay | changed
        if any(name not in frames for name in cold):
            frames = await load_base(call, stored) | frames
        base = pack({name: frames[name] for name in cold}) if cold else b""
    marks = document.marks if document else {}
    key_marks = None if stored.document and stored.document.marks.keys() == marks.keys() else pack(marks)
    layout, overlay = pack(document.root) if document else b"", pack(plan.overlay)

    part_values = (list(sizes), list(sizes.values()), list(changed.values()))
    row_values = (
        document.size if document else 0,
        plan.carried,
        layout,
        overlay,
        key_marks,
        base,
        *astuple(head),
    )
    arguments = (
        call.account,
        call.realm,
        *stored.standing,
        stored.head.generation,
        *part_values,
        *row_values,
    )
    if gone or any(name not in before for name in sizes):
        counts = await call.db.one(statement.reshaped, *arguments, gone)
    else:
        counts = await call.db.one(statement.usual, *arguments)
    assert counts is not None
    pending, watermarks, parts = counts
    if pending is None:
        raise Moved
    call.db.charge(
        "saves", 1, _HEAD_BYTES + len(layout) + len(overlay) + len(key_marks or b"") + len(base or b"")
    )
    call.db.charge("save_parts", parts, sum(map(len, changed.values())))
    call.db.charge("save_parts_mark", watermarks, _WATERMARK_BYTES)
    if not watermarks:
        await rebuild_parts(call, "watermark_behind", f"the watermark did not match ver {stored.head.ver}")
    elif parts != len(sizes) + len(gone):
        await rebuild_parts(call, "part_damaged", f"a part was missing at ver {head.ver}")
    base_bytes = stored.base_bytes if base is None else len(base)
    at_hand = document.with_only(plan.overlay) if document else None
    head = replace(head, write_pending=pending)
    return Stored(head, True, at_hand, plan.overlay, None, base_bytes, plan.carried, layout_bytes=len(layout))
