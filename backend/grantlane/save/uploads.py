"""The two forms in which a save arrives. Each knows its content, and how to become the next document."""

from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct
from xxhash import xxh3_128

from grantlane import facade
from grantlane.call import Call
from grantlane.document import patch
from grantlane.document.model import Document
from grantlane.document.text import Malformed, admit, compact
from grantlane.document.upload import cut_upload, take_field
from grantlane.errors import Refusal
from grantlane.facade import Stored
from grantlane.facade.keys import digest_of
from grantlane.grants.claims import Claims
from grantlane.inventory.reach import may_move_items
from grantlane.offload import offload
from grantlane.save import fence
from grantlane.web.bodies import decode
from grantlane.web.fields import Count, JsonObject, Key

# Past this many, reading the changed runs for items costs less than reading the paths.
_FEW_OPERATIONS = 200


class Envelope(Struct, kw_only=True):
    epoch: Key
    base_ver: Count
    write_id: Key
    consume: Claims | None = None
    force: bool = False
    schema: Count = 0


class WholeSave(Envelope):
    """`force` is the player's own choice to keep this save: it skips `grow_only`, and nothing else."""

    data: JsonObject


class PatchSave(Envelope):
    patch: Annotated[list[dict[str, Any]], Meta(description="RFC 6902", max_length=patch.MAX_OPERATIONS)]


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
        old, limit = stored.document, call.game.limits.save_bytes
        if old is None:
            raise Refusal("bad_patch", "the realm has no save to patch; send the whole save")
        try:
            operations = await offload(len(self.patch), lambda: patch.parse(self.patch))
            new = await facade.with_parts(
                call,
                stored,
                len(self.patch) + patch.rereads(old, operations),
                lambda: patch.apply(old, operations, call.game.save.parts, limit),
                lambda: patch.parts_for(old, operations),
            )
        except patch.BadPatch as error:
            raise Refusal("bad_patch", str(error)) from None
        except patch.PatchTooLarge:
            raise Refusal(
                "too_large", f"the patch copies more than the limit of {limit} bytes", limit=limit
            ) from None
        fence.check_size(new.size, limit)
        if call.game.inventory and len(operations) < _FEW_OPERATIONS:
            self.moves_items = may_move_items(operations, call.game.inventory)
        return new


async def read_whole(call: Call, stored: Stored, body: bytes) -> Whole:
    """Takes the stored save, since what the upload shares with that needs no parsing."""

    def work() -> Whole:
        rest, document = cut_upload(body, "data", call.game.save.parts, stored.document or Document.empty())
        fence.check_size(document.size, call.game.limits.save_bytes)
        envelope = decode(rest, Envelope)
        return Whole(envelope, _digest(envelope, document.pieces(document.root)), document)

    try:
        return await facade.with_parts(call, stored, len(body), work)
    except Malformed as error:
        raise Refusal("bad_request", str(error)) from None


async def read_patch(call: Call, stored: Stored, body: bytes) -> Patch:
    def work() -> Patch:
        rest, operations = take_field(compact(admit(body)), "patch")
        envelope = decode(rest, Envelope)
        if memoryview(operations)[0] != ord("["):
            raise Malformed("`patch` must be an array of operations")
        return Patch(envelope, _digest(envelope, [bytes(operations)]), operations)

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
