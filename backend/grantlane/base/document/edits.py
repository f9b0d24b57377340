"""Byte edits: triples of `keep, drop, insert` over the UTF-8 text of a save."""

from bisect import bisect_right
from itertools import accumulate
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from zlib_ng.zlib_ng import crc32

from grantlane.base.document import scalars
from grantlane.base.document.cut import Groups
from grantlane.base.document.model import Document, Splice
from grantlane.base.document.patch import BadPatch
from grantlane.base.document.refit import Refit
from grantlane.base.document.text import Malformed
from grantlane.base.document.upload import cut_text
from grantlane.base.offload import HEAVY_BYTES

MAX_EDITS = 100_000

_TRIPLES = "`edits` must be a flat array of triples: two whole numbers from 0 to 2^53, then a string"
# Lax, for `8.0`. With strings allowed anyway, that is all that it lets through.
_decode = msgspec.json.Decoder(list[Annotated[int, Meta(ge=0, le=2**53)] | str], strict=False).decode


class Edits(Struct, gc=False):
    # Two for each edit: the bytes kept and the bytes dropped, and the offsets in the old text where those end.
    lengths: list[int]
    cuts: list[int]
    inserts: list[bytes]
    crc32: int


def parse(written: bytes, checksum: int) -> Edits:
    try:
        items: list = _decode(written)  # type: ignore[type-arg]
    except msgspec.ValidationError:
        raise BadPatch(_TRIPLES) from None
    except msgspec.DecodeError:
        raise BadPatch("an insert holds half of a surrogate pair, which UTF-8 cannot") from None
    if len(items) > 3 * MAX_EDITS:
        raise BadPatch(f"a save has at most {MAX_EDITS} edits; send the whole save instead")
    if len(items) % 3:
        raise BadPatch(_TRIPLES)
    try:
        inserts = list(map(str.encode, items[2::3]))
        del items[2::3]
        cuts = list(accumulate(items, initial=0))
        del cuts[0]
        return Edits(items, cuts, inserts, checksum)
    except TypeError:
        raise BadPatch(_TRIPLES) from None


def locate(document: Document, edits: Edits) -> dict[int, Splice] | None:
    """The edits of each run that has any, by its number. None if some edit reaches past its run."""
    cuts = edits.cuts
    if cuts and cuts[-1] > document.size:
        raise BadPatch(f"the edits reach byte {cuts[-1]}, and the save has {document.size}")
    offsets = list(accumulate(map(len, document.spine().weave(document.run_texts()))))
    starts, ends = offsets[:-1:2], offsets[1::2]
    splices: dict[int, Splice] = {}
    done = 0
    while done < len(cuts):
        run = bisect_right(starts, cuts[done]) - 1
        reached = bisect_right(cuts, ends[run], done) if run >= 0 else done
        if reached == done or reached % 2:
            return None
        lengths = edits.lengths[done:reached]
        lengths[0] = cuts[done] - starts[run]
        splices[run] = Splice(lengths, edits.inserts[done // 2 : reached // 2])
        done = reached
    return splices


def apply_inside(
    document: Document, edits: Edits, splices: dict[int, Splice], groups: Groups
) -> Document | None:
    """Reads only the runs that the edits lie in. None if the result does not fit them: use `apply` then."""
    texts, refit, fits = document.run_texts(), Refit(document, groups), True
    for run, splice in splices.items():
        pieces, inserts = _pieces(texts[run], splice), splice.inserts
        dropped = pieces[1::2]
        changed = b"".join(dropped + inserts)
        pieces[1::2] = inserts
        text = texts[run] = b"".join(pieces)
        is_plain = scalars.are_few(len(inserts), len(text)) and scalars.only_values_differ(
            text, pieces, changed
        )
        if fits and not (is_plain and refit.revalue(run, text)):
            fits = refit.offer(run, text, same_shape=scalars.keeps_shape(changed, dropped, inserts))
    _check(document.spine().weave(texts), edits.crc32)
    new = refit.finish() if fits and not (refit.changes_keys() and document.size >= HEAVY_BYTES) else None
    # The journal can then store them as they are, and need not find them again.
    if new and new.spine() is document.spine():
        before, after = document.runs(), new.runs()
        new.texts.splices |= {(before[run].digest, after[run].digest): each for run, each in splices.items()}
    return new


def apply(document: Document, edits: Edits, groups: Groups) -> Document:
    """For edits that `locate` has found to be in range."""
    pieces = _pieces(document.text(), Splice(edits.lengths, edits.inserts))
    pieces[1::2] = edits.inserts
    text = b"".join(pieces)
    _check([text], edits.crc32)
    try:
        return cut_text(text, groups, document)
    except Malformed as error:
        raise BadPatch(f"the edits leave no valid save: {error}") from None


def _pieces(text: bytes, splice: Splice) -> list[bytes]:
    pieces = splice.pieces(text)
    if not text.isascii() and any(piece[0] & 0xC0 == 0x80 for piece in pieces if piece):
        raise BadPatch("an edit cuts a character in two")
    return pieces


def _check(pieces: list[bytes], wanted: int) -> None:
    found = 0
    for piece in pieces:
        found = crc32(piece, found)
    if found != wanted:
        raise BadPatch(f"the edits give a text whose crc32 is {found}, not {wanted}; send the whole save")
