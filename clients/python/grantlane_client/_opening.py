"""Opening a realm, and deciding between the stored save and this device's copy."""

import json
from contextlib import suppress
from typing import Any

from grantlane_client._device import Device
from grantlane_client._errors import GrantlaneError
from grantlane_client._json import encode, text_of
from grantlane_client._lineage import builds_on, links_of
from grantlane_client._link import Hold, Link
from grantlane_client._outbox import Outbox
from grantlane_client._profiles import Profile
from grantlane_client._source import Stored


def switch(link: Link, outbox: Outbox, profile: Profile) -> None:
    """The account that is left keeps its copy, with whatever is unsent."""
    with suppress(GrantlaneError):
        link.device.capture()
    link.device.load(profile)
    link.hold = Hold()
    outbox.callers.release(
        GrantlaneError("account_changed", "the write waits on this device for its own account")
    )


async def follow_login(link: Link, outbox: Outbox) -> None:
    account = (await link.session.logged_in())["account_id"]
    device, profile = link.device, link.device.profiles.current
    if profile.account == account:
        return
    if profile.account and link.session.login:
        switch(link, outbox, device.profiles.of(account))
    elif device.copy.deleting:
        switch(link, outbox, device.profiles.home or Profile())
        device.profiles.forget(profile)
        device.keep()
        link.session.ticket = None
        await follow_login(link, outbox)
    elif profile.account and not link.starts_anew:
        raise GrantlaneError("signed_out", "this device's login no longer leads to its account")
    else:
        profile.account, link.hold, link.starts_anew = account, Hold(), False
        device.keep()


async def open_realm(link: Link, outbox: Outbox, *, discard: bool = False) -> None:
    device, hold = link.device, link.hold
    device.shape = await link.session.get("/api/game")
    opened = await link.session.post(
        "/api/save/open", {"request_id": hold.request_id, "schema": device.schema}
    )
    _meet_account(link, opened)
    await outbox.recover(opened)
    device.capture()
    copy = device.copy
    hold.in_step = True
    if copy.generation is not None and opened["generation"] > copy.generation:
        reset = GrantlaneError("reset", "support reset the save, so this device's copy was dropped")
        take(device, opened)
        copy.outbox.clear()
        outbox.callers.release(reset)
        device.report(reset)
    elif discard:
        take(device, opened)
    else:
        hold.in_step = _reconcile(device, opened)
    hold.epoch = opened["epoch"]
    device.keep()
    if opened["replayed"]:
        await link.check_hold()


def take(device: Device, stored: dict[str, Any]) -> None:
    """Drop this device's progress for the server's side."""
    base = None if stored["data"] is None else text_of(stored["data"])
    device.replace(base or device.fresh())
    copy = device.copy
    copy.base, copy.spelled, copy.blank = base, _spelled(stored, base), None if base else copy.state
    copy.ver, copy.generation = stored["ver"], stored["generation"]
    copy.lineage = links_of(stored["write_id"])
    copy.claims, copy.force, copy.flight, copy.sent = [], False, None, None


def _spelled(stored: dict[str, Any], base: str | None) -> str | None:
    return stored.text if isinstance(stored, Stored) and stored.text != base else None


def _meet_account(link: Link, opened: dict[str, Any]) -> None:
    device, copy = link.device, link.device.copy
    account = device.profiles.current.account
    if copy.account == account:
        return
    # The ack that a copy brings is another account's, unless this one has a save that it may have come from.
    state = device.draft()
    if device.ack() is not None and (copy.account or opened["data"] is None):
        device.replace(encode(device.with_ack(state, None)))
    if copy.account:
        # The player has given the account up, so this copy becomes the first save of the new one.
        copy.did_not_land()
        copy.base, copy.blank, copy.generation, copy.ver = None, None, None, 0
    copy.account = account


def _reconcile(device: Device, opened: dict[str, Any]) -> bool:
    """Whether the copy now follows on from the stored save."""
    copy, ver = device.copy, opened["ver"]
    if copy.flight and builds_on(opened["write_id"], copy.flight["write_id"]):
        copy.landed(ver if copy.flight["write_id"] == opened["write_id"] else copy.ver + 1)
    copy.did_not_land()
    lost = [(each["after_ver"], each["before_ver"]) for each in opened.get("lost", ())]
    if any(after < copy.ver < before for after, before in lost):
        # Even a copy that was all saved is ahead of the backup.
        copy.base = copy.blank = None
    follows = copy.ver == ver or (copy.ver, ver) in lost or (copy.ver == 0 and opened["data"] is None)
    if not copy.has_progress and opened["data"] is not None:
        take(device, opened)
    elif follows or json.loads(copy.state) == opened["data"]:
        copy.base = None if opened["data"] is None else text_of(opened["data"])
        copy.spelled = _spelled(opened, copy.base)
        copy.ver, copy.generation = ver, opened["generation"]
    else:
        # A whole save from our own `ver` is refused with both sides, and goes into history.
        copy.base, copy.generation = None, copy.generation or opened["generation"]
        return False
    return True
