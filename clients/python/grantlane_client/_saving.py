"""Sending the state: one save in flight, as a patch when that is smaller."""

import json

from grantlane_client._copy import Flight
from grantlane_client._diff import diff
from grantlane_client._errors import GrantlaneError, is_verdict
from grantlane_client._json import encode
from grantlane_client._lineage import new_write_id
from grantlane_client._link import Link

CONFLICTS = ("version_conflict", "regression")

# The protocol's limits on one save.
_MOST_CLAIMS = 10_000
_MOST_OPERATIONS = 100_000


async def save(link: Link) -> None:
    """Store the state as it is now. What the game changes meanwhile waits for the next call."""
    copy = link.device.copy
    if link.hold.request:
        await _send(link)
    link.device.capture()
    if copy.is_stored:
        # Neither may outlive the change that it was about.
        copy.force, link.hold.refused = False, None
    while not copy.is_stored:
        if link.hold.refused and link.hold.refused[0] == copy.state:
            raise link.hold.refused[1].with_traceback(None)
        _prepare(link)
        if await _send(link) and not copy.claims:
            break


def _prepare(link: Link) -> None:
    copy = link.device.copy
    flight = Flight(
        write_id=new_write_id(copy.writer, copy.lineage), claims=copy.claims[:_MOST_CLAIMS], force=copy.force
    )
    head: dict[str, object] = {
        "epoch": link.hold.epoch,
        "base_ver": copy.ver,
        "write_id": flight["write_id"],
        "schema": link.device.schema,
    }
    head |= {"consume": flight["claims"]} if flight["claims"] else {}
    head |= {"force": True} if copy.force else {}
    method, name, content = "POST", "data", copy.state
    if copy.base is not None:
        operations = diff(json.loads(copy.base), json.loads(copy.state))
        if len(patch := encode(operations)) < len(copy.state) and len(operations) <= _MOST_OPERATIONS:
            method, name, content = "PATCH", "patch", patch
    link.hold.request = method, f'{encode(head)[:-1]},"{name}":{content}}}'
    copy.flight, copy.sent, copy.claims, copy.force = flight, copy.state, copy.claims[_MOST_CLAIMS:], False
    link.device.keep()


async def _send(link: Link) -> bool:
    """False if it was a patch that must go again whole."""
    copy, hold = link.device.copy, link.hold
    assert hold.request and copy.sent
    method, body = hold.request
    try:
        saved = await link.session.request(method, "/api/save", body)
    except GrantlaneError as error:
        if not is_verdict(error):
            raise
        hold.request, sent = None, copy.sent
        copy.did_not_land()
        # Only a whole save that is refused goes into history, where support can find it.
        goes_whole = method == "PATCH" and error.code in ("bad_patch", *CONFLICTS)
        if goes_whole:
            copy.base = None
        link.device.keep()
        if goes_whole:
            return False
        hold.refused = sent, error
        raise
    hold.request = hold.refused = None
    hold.grants_wait |= saved["pending"] > 0
    hold.in_step = True
    copy.landed(saved["ver"])
    link.device.keep()
    return True
