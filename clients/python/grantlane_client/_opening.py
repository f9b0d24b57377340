"""Opening a realm, and deciding between the stored save and this device's copy."""

import json
from typing import Any

from grantlane_client._device import Device, text_of
from grantlane_client._errors import GrantlaneError, is_verdict
from grantlane_client._json import encode
from grantlane_client._link import Hold, Link
from grantlane_client._outbox import Outbox, awaits_dismantle
from grantlane_client._profiles import Profile


def switch(link: Link, outbox: Outbox, profile: Profile) -> None:
    """The account that is left keeps its copy, with whatever is unsent."""
    link.device.capture()
    link.device.load(profile)
    link.hold = Hold()
    outbox.release(GrantlaneError("account_changed", "the write waits on this device for its own account"))


async def follow_login(link: Link, outbox: Outbox) -> None:
    account = (await link.session.logged_in())["account_id"]
    device, profile = link.device, link.device.profiles.current
    if profile.account == account:
        return
    if profile.account and link.session.login:
        switch(link, outbox, device.profiles.of(account))
    else:
        profile.account, link.hold = account, Hold()
        device.keep()


async def open_realm(link: Link, outbox: Outbox, *, discard: bool = False) -> None:
    device, hold = link.device, link.hold
    device.shape = await link.session.get("/api/game")
    opened = await link.session.post("/api/save/open", {"request_id": hold.request_id, "schema": link.schema})
    _meet_account(link)
    if awaits_dismantle(device.copy) and opened["ver"] != device.copy.ver:
        # The write in between may be our own dismantle. If so this replays it, and if not it is refused.
        try:
            await outbox.dismantle(opened["epoch"])
        except GrantlaneError as error:
            if not is_verdict(error):
                raise
    outbox.unpin()
    device.capture()
    copy = device.copy
    if copy.generation is not None and opened["generation"] > copy.generation:
        take(device, opened)
        outbox.clear(GrantlaneError("reset", "support reset the realm"))
    elif discard:
        take(device, opened)
    else:
        _reconcile(device, opened)
    hold.epoch = opened["epoch"]
    device.keep()
    if opened["replayed"]:
        await link.check_hold()


def take(device: Device, stored: dict[str, Any]) -> None:
    """Drop this device's progress for the server's side."""
    base = None if stored["data"] is None else text_of(stored["data"])
    device.replace(base or device.fresh())
    copy = device.copy
    copy.base, copy.blank = base, None if base else copy.state
    copy.ver, copy.generation = stored["ver"], stored["generation"]
    copy.claims, copy.force, copy.flight, copy.sent = [], False, None, None


def _meet_account(link: Link) -> None:
    """An ack means nothing to an account that a device id has only just made."""
    device, copy = link.device, link.device.copy
    account = device.profiles.current.account
    if copy.account == account:
        return
    if copy.account or not link.session.login:
        state = device.draft()
        if device.ack() is not None:
            device.replace(encode(device.with_ack(state, None)))
    if copy.account:
        device.report(
            GrantlaneError("account_changed", "the account is gone; its progress goes to a new one")
        )
        copy.did_not_land()
        copy.base, copy.blank, copy.generation, copy.ver = None, None, None, 0
    copy.account = account


def _reconcile(device: Device, opened: dict[str, Any]) -> None:
    copy, ver = device.copy, opened["ver"]
    if copy.flight and copy.flight["write_id"] == opened["write_id"]:
        copy.landed(ver)
    copy.did_not_land()
    lost = [(each["after_ver"], each["before_ver"]) for each in opened.get("lost", ())]
    if any(after < copy.ver < before for after, before in lost):
        # Even a copy that was all saved is ahead of the backup.
        copy.base = copy.blank = None
    elif not copy.has_progress:
        take(device, opened)
    elif json.loads(copy.state) == opened["data"]:
        copy.ver, copy.base, copy.generation = ver, text_of(opened["data"]), opened["generation"]
    elif copy.ver == ver or (copy.ver, ver) in lost or (copy.generation is None and opened["data"] is None):
        copy.ver, copy.generation = ver, opened["generation"]
    else:
        # A whole save from our own `ver` is refused with both sides, and goes into history.
        copy.base = None
        copy.generation = copy.generation or opened["generation"]
