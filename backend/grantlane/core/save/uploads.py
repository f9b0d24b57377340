"""The three forms in which a save arrives. Each knows its content, and how to become the next document."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from msgspec import UNSET, Meta, Raw, Struct, UnsetType
from xxhash import xxh3_128

from grantlane.base.document import edits, patch
from grantlane.base.document.cut import run_bytes
from grantlane.base.document.model import Document
from grantlane.base.document.text import Malformed, admit, tight, unshield
from grantlane.base.document.upload import cut_upload, take_one_of
from grantlane.base.errors import Refusal
from grantlane.base.offload import HEAVY_BYTES, offload
from grantlane.core.facade import Head, Stored, compute
from grantlane.core.facade.keys import digest_of
from grantlane.core.grants.claims import Claims
from grantlane.core.grants.receipts import Receipts
from grantlane.core.inventory.item_paths import may_move_items
from grantlane.core.save import fence
from grantlane.platform.call import Call
from grantlane.platform.web.bodies import decode
from grantlane.platform.web.fields import Count, JsonObject, Key

# Past this many, reading the changed runs for items costs less than reading the paths.
_FEW_OPERATIONS = 200
_BASE_VER = re.compile(rb'"base_ver":\s*([0-9]{1,20})')
# Clients put the envelope's fields before the save, or after it.
_ENVELOPE_BYTES = 400

Fields = TypeVar("Fields", bound=Struct)
Crc32 = Annotated[int, Meta(ge=0, le=2**32 - 1)]


class Envelope(Struct, kw_only=True):
    epoch: Key
    base_ver: Count
    write_id: Key
    consume: Claims | None = None
    # The grants that this save is the first to ack.
    applied: Receipts | None = None
    force: bool = False
    schema: Count = 0

    def follows(self, head: Head) -> bool:
        return (self.epoch, self.base_ver) == (head.epoch, head.ver) and self.schema >= head.schema


class WholeSave(Envelope):
    """`force` is the player's own choice to keep this save: it skips `grow_only`, and nothing else."""

    data: JsonObject


_Operations = Annotated[list[dict[str, Any]], Meta(description="RFC 6902", max_length=patch.MAX_OPERATIONS)]
_Triples = Annotated[list[int | str], Meta(description="keep, drop, insert", max_length=3 * edits.MAX_EDITS)]


class PatchSave(Envelope):
    """It has either `patch`, or `edits` and `crc32`."""

    patch: _Operations | UnsetType = UNSET
    edits: _Triples | UnsetType = UNSET
    crc32: Crc32 | UnsetType = UNSET


class _EditsEnvelope(Envelope, kw_only=True):
    crc32: Crc32


@dataclass(slots=True)
class Whole:
    envelope: Envelope
    digest: bytes
    document: Document
    moves_items = True

    async def applied(self, call: Call, stored: Stored) -> Document:
        return self.document


@dataclass(slots=True)
class Patch:
    envelope: Envelope
    digest: bytes
    patch: Raw
    # False once its operations show that it cannot.
    moves_items: bool = True

    async def applied(self, call: Call, stored: Stored) -> Document:
        old, limit = _patchable(stored), call.game.limits.save_bytes
        try:
            operations = await offload(len(self.patch), lambda: patch.parse(self.patch))
            # Among very many keys, looking for one opens the runs that only share its mark too.
            runs_each = 1 + sum(map(len, old.marks.values())) // 2**16
            opened = min(old.size, len(operations) * runs_each * run_bytes(old.size))
            new = await compute(
                call,
                len(self.patch) + opened + patch.rereads(old, operations),
                lambda: patch.apply(old, operations, call.game.save.parts, limit),
            )
        except patch.BadPatch as error:
            raise Refusal("bad_patch", str(error)) from None
        except patch.PatchTooLarge:
            raise Refusal(
                "too_large", f"the patch copies more than the limit of {limit} bytes", limit=limit
            ) from None
        fence.check_size(new.size, limit)
        if call.game.inventory and len(operations) < _FEW_OPERATIONS:
            self.moves_items = may_move_items(map(patch.spelled_out, operations), call.game.inventory)
        return new


@dataclass(slots=True)
class Edited:
    envelope: _EditsEnvelope
    digest: bytes
    edits: bytes
    moves_items = True

    async def applied(self, call: Call, stored: Stored) -> Document:
        old, groups, size = _patchable(stored), call.game.save.parts, len(self.edits)
        try:
            parsed = await offload(size, lambda: edits.parse(self.edits, self.envelope.crc32))
            new, runs = None, old.runs()
            if (splices := edits.locate(old, parsed)) is not None:
                touched = sum([runs[number].size for number in splices])
                new = await compute(
                    call, size + touched, lambda: edits.apply_inside(old, parsed, splices, groups)
                )
            new = new or await compute(call, size + old.size, lambda: edits.apply(old, parsed, groups))
        except patch.BadPatch as error:
            raise Refusal("bad_patch", str(error)) from None
        fence.check_size(new.size, call.game.limits.save_bytes)
        return new


Upload = Whole | Patch | Edited
Reader = Callable[[Call, Stored, bytes], Awaitable[Upload]]


def _patchable(stored: Stored) -> Document:
    if stored.document is None:
        raise Refusal("bad_patch", "the realm has no save to patch; send the whole save")
    return stored.document


def may_follow(body: bytes, ver: int) -> bool:
    """A glance, which says False if the body seems to follow another version. Nothing but speed rests on it."""
    found = _BASE_VER.search(body, 0, _ENVELOPE_BYTES) or _BASE_VER.search(body[-_ENVELOPE_BYTES:])
    return found is None or int(found[1]) == ver


async def read_whole(call: Call, stored: Stored, body: bytes) -> Whole:
    """Takes the stored save, since what the upload shares with that needs no parsing."""

    def is_doomed(rest: bytes) -> bool:
        try:
            return len(body) >= HEAVY_BYTES and not decode(rest, Envelope).follows(stored.head)
        except Refusal as error:  # `rest` may be a wrong guess at where the save ends
            raise Malformed(error.detail) from None

    def work() -> Whole:
        old = stored.document or Document.empty()
        rest, document = cut_upload(body, "data", call.game.save.parts, old, is_doomed)
        fence.check_size(document.size, call.game.limits.save_bytes)
        envelope = decode(rest, Envelope)
        return Whole(envelope, _digest(envelope, document.spine().weave(document.run_texts())), document)

    try:
        return await compute(call, len(body), work)
    except Malformed as error:
        raise Refusal("bad_request", str(error)) from None


async def read_change(call: Call, stored: Stored, body: bytes) -> Patch | Edited:
    def work() -> Patch | Edited:
        rest, name, change = take_one_of(tight(admit(body)), ("patch", "edits"))
        if memoryview(change)[0] != ord("["):
            raise Malformed(f"`{name}` must be an array of {'operations' if name == 'patch' else 'triples'}")
        if name == "patch":
            envelope = decode(rest, Envelope)
            return Patch(envelope, _digest(envelope, [bytes(change)]), change)
        checked, written = decode(rest, _EditsEnvelope), unshield(change)
        return Edited(checked, _digest(checked, [b"%d" % checked.crc32, written]), written)

    try:
        return await offload(len(body), work)
    except Malformed as error:
        raise Refusal("bad_request", str(error)) from None


def _digest(envelope: Envelope, content: list[bytes]) -> bytes:
    """The epoch, white space and compression are not content."""
    claims = [(claim.key, claim.reason) for claim in envelope.consume or ()]
    digest = xxh3_128(digest_of(envelope.base_ver, envelope.force, envelope.schema, claims))
    for piece in content:
        digest.update(piece)
    return digest.digest()


async def read_document(call: Call, body: bytes, fields: type[Fields]) -> tuple[Fields, Document]:
    """For a door that takes a whole save as `data`, apart from the stored one."""

    def read() -> tuple[Fields, Document]:
        rest, document = cut_upload(body, "data", call.game.save.parts, Document.empty())
        fence.check_size(document.size, call.game.limits.save_bytes)
        return decode(rest, fields), document

    try:
        return await offload(len(body), read)
    except Malformed as error:
        raise Refusal("bad_request", str(error)) from None
