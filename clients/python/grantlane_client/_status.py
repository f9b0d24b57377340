"""From what is unsent and what went wrong to the one status that the game shows."""

from grantlane_client._errors import GrantlaneError, is_passing
from grantlane_client._json import to_bytes
from grantlane_client._link import Link
from grantlane_client._saving import CONFLICTS
from grantlane_client._types import Status

_NEAR_LIMIT = 0.8


def is_halting(error: GrantlaneError | None) -> bool:
    """Whether nothing is sent until the player acts."""
    return error is not None and error.code in ("stale_epoch", "client_outdated", "signed_out", *CONFLICTS)


def status_of(link: Link, causes: list[GrantlaneError]) -> tuple[Status, GrantlaneError | None]:
    copy, shape = link.device.copy, link.device.shape
    near = shape is not None and len(to_bytes(copy.state)) > _NEAR_LIMIT * shape["save_bytes"]
    # Being offline is the least of troubles, and must not hide another.
    cause = min(causes, key=is_passing, default=None)
    if cause is None:
        is_saved = link.hold.epoch is not None and copy.is_stored and not copy.outbox
        return Status("saved" if is_saved else "saving", near_limit=near), None
    if cause.code == "stale_epoch":
        return Status("elsewhere", cause.code, cause.message, near), cause
    if cause.code in CONFLICTS:
        return Status("conflict", cause.code, cause.message, near), cause
    return Status("offline" if is_passing(cause) else "refused", cause.code, cause.message, near), cause
