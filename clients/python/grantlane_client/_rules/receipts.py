"""Which grant each `seq` stood for. A rewound database gives the numbers out again, and the ack has only those."""

from grantlane_client._json.pointer import Path
from grantlane_client._rules.ack import ack_in, stamped
from grantlane_client._rules.copy import Copy, Receipt
from grantlane_client._shapes import Grant

# Of those that the stored save acks. An older one is known by the time of that save.
_KEPT = 100
# The server's limit.
MOST_RECEIPTS = 1000
# Their gids are made of a `ver`, which a rewound database gives out again too. Applying one twice does no harm.
_UNNAMED = ("correction", "claim")


def unsaved_receipts(copy: Copy, ack_path: Path) -> list[Receipt]:
    """Those that the stored save does not ack yet."""
    stored = ack_in(copy.base if copy.receipts else None, ack_path)
    return [each for each in copy.receipts if not stored.covers(each["seq"])]


def with_receipt(copy: Copy, grant: Grant, ack_path: Path) -> list[Receipt]:
    needed = {each["gid"] for each in (*unsaved_receipts(copy, ack_path), *copy.receipts[-_KEPT:])}
    needed.discard(grant["gid"])
    kept = [each for each in copy.receipts if each["gid"] in needed]
    return [*kept, Receipt(seq=grant["seq"], gid=grant["gid"])][-MOST_RECEIPTS:]


def was_applied(copy: Copy, grant: Grant) -> bool:
    """Whether the state has had this grant, before a rewind."""
    return grant["source"] not in _UNNAMED and Receipt(seq=0, gid=grant["gid"]) in copy.receipts


def distrust(copy: Copy, through: int, ack_path: Path) -> None:
    """No `seq` above `through` can be trusted to mean what it did."""
    copy.state = stamped(copy.state, ack_path, ack_in(copy.state, ack_path).up_to(through))
    copy.receipts = [
        Receipt(seq=0, gid=each["gid"]) if each["seq"] > through else each for each in copy.receipts
    ]
