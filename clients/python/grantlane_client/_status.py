"""From what is unsent and what went wrong to the one status that the game shows."""

from dataclasses import replace

from grantlane_client._errors import GrantlaneError, is_passing
from grantlane_client._json import to_bytes
from grantlane_client._rules.battles import unlocked
from grantlane_client._steps.link import Link
from grantlane_client._steps.saving import CONFLICTS
from grantlane_client._types import Ban, Status

_NEAR_LIMIT = 0.8


def is_halting(error: GrantlaneError | None) -> bool:
    """Whether nothing is sent until the player acts."""
    return error is not None and error.code in ("stale_epoch", "client_outdated", "signed_out", *CONFLICTS)


def status_of(link: Link, trouble: GrantlaneError | None) -> tuple[Status, GrantlaneError | None]:
    """The status, and the error that is its cause. `trouble` is why the last round stopped short."""
    device, errors = link.device, [link.mirror.error, trouble, link.hold.stuck]
    causes = [each for each in errors if each and each.code != "loading"]
    # Being offline is the least of troubles, and must not hide another.
    cause = trouble if is_halting(trouble) else min(causes, key=is_passing, default=None)
    status = _caused_by(cause) if cause else Status("saved" if _is_saved(link) else "saving")
    if device.storage_failure and not cause:
        status = replace(status, code=device.storage_failure.code, detail=device.storage_failure.message)
    near = (
        device.shape is not None
        and len(to_bytes(device.copy.state)) > _NEAR_LIMIT * device.shape["save_bytes"]
    )
    has_copy = device.store.path is not None and not device.storage_failure
    return replace(status, near_limit=near, device_copy=has_copy), cause


def _is_saved(link: Link) -> bool:
    copy, mirror = link.device.copy, link.mirror
    is_read = mirror.is_attached and not mirror.is_dirty
    return bool(link.hold.epoch) and is_read and copy.is_stored and not (copy.asides or unlocked(copy))


def _caused_by(error: GrantlaneError) -> Status:
    code, problem = error.code, error.problem
    if code == "stale_epoch":
        return Status("elsewhere", code, error.message)
    if code in CONFLICTS:
        return Status("conflict", code, error.message)
    return Status(
        "offline" if is_passing(error) else "refused",
        code,
        error.message,
        path=problem.get("path") if code == "unsavable" else None,
        ban=Ban(problem.get("reason") or "", problem.get("until")) if code == "banned" else None,
    )
