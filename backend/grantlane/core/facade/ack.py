"""The ack, as a save holds it: `{"through": 41, "also": [44]}`."""

from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct

from grantlane.base.errors import Refusal
from grantlane.config.model import MAX_INTEGER

# A client lists a grant here only while it cannot apply an earlier one.
MAX_ALSO = 10_000

# Engines that read every JSON number as a float write 41 back as 41.0.
_Seq = Annotated[float, Meta(ge=0, le=MAX_INTEGER, multiple_of=1)]


class _Written(Struct, forbid_unknown_fields=True):
    through: _Seq = 0
    also: Annotated[list[_Seq], Meta(max_length=MAX_ALSO)] | None = None


class Ack(NamedTuple):
    through: int
    # Sorted, and above `through`.
    also: list[int]

    @property
    def highest(self) -> int:
        return self.also[-1] if self.also else self.through


def read_ack(value: Raw | None) -> Ack:
    """No ack, or null, is an ack of nothing. Raises `bad_ack`."""
    try:
        written = msgspec.json.decode(value or b"null", type=_Written | None) or _Written()
    except msgspec.ValidationError as error:
        raise Refusal("bad_ack", f'the ack must look like {{"through": 41, "also": [44]}}: {error}') from None
    return Ack(
        int(written.through), sorted({int(seq) for seq in written.also or () if seq > written.through})
    )


def require_issued(ack: Ack, last_seq: int) -> None:
    if ack.highest > last_seq:
        detail = f"the save acks grant {ack.highest}, and the last one minted is {last_seq}"
        raise Refusal("bad_ack", detail, last_seq=last_seq)
