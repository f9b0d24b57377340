"""What the steps of a sync share."""

from dataclasses import dataclass, field

from grantlane_client._device import Device
from grantlane_client._errors import GrantlaneError
from grantlane_client._profiles import new_key
from grantlane_client._session import Session


@dataclass
class Hold:
    """This client's hold on the realm. Opening again starts a new one."""

    request_id: str = field(default_factory=new_key)
    epoch: str | None = None
    # The unanswered save's method and body. After a restart its epoch is gone, and the open says if it landed.
    request: tuple[str, str] | None = None
    # The last state that was refused, and why.
    refused: tuple[str, GrantlaneError] | None = None
    # The copy follows on from the stored save. Until then, no grant may be applied.
    in_step: bool = False
    # Why a pending grant is not applied.
    stuck: GrantlaneError | None = None
    check_waits: bool = False
    grants_wait: bool = True
    time_away_waits: bool = True


@dataclass
class Link:
    device: Device
    session: Session
    hold: Hold = field(default_factory=Hold)
    # The player agrees to go on as a new account.
    starts_anew: bool = False
    # False once the server has shown itself too old for edits.
    takes_edits: bool = True

    async def check_hold(self) -> int:
        """Raises `stale_epoch`, or gives the stored `ver`."""
        standing = await self.session.get("/api/save/status", epoch=self.hold.epoch)
        if standing["stale"]:
            detail = f"this client no longer holds the realm ({standing['why']})"
            raise GrantlaneError("stale_epoch", detail, problem=standing)
        return int(standing["ver"])
