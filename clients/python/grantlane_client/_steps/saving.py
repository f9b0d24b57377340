"""Sending the state: one save in flight, as edits when those are smaller."""

import zlib

from grantlane_client._edits import edits_between
from grantlane_client._errors import GrantlaneError, is_verdict
from grantlane_client._json import encode, to_bytes
from grantlane_client._rules.copy import Flight
from grantlane_client._rules.lineage import new_write_id
from grantlane_client._rules.receipts import distrust, unsaved_receipts
from grantlane_client._steps.link import Link, rewound

CONFLICTS = ("version_conflict", "regression")

# The protocol's limits on one save.
_MOST_CLAIMS = 10_000
_MOST_EDITS = 100_000
# How a server from before `edits` refuses them.
_WANTS_A_PATCH = "missing required field `patch`"


async def save(link: Link) -> None:
    """Store the state as it was last read. What the game changes meanwhile waits for the next call."""
    copy = link.device.copy
    if link.hold.request:
        await _send(link)
    if link.mirror.is_dirty:
        link.mirror.capture()
    if copy.is_stored:
        # None may outlive the change that it was about.
        copy.force, copy.played, link.hold.refused = False, False, None
    while not copy.is_stored:
        if link.hold.refused and link.hold.refused[0] == copy.state:
            raise link.hold.refused[1].with_traceback(None)
        _prepare(link)
        if await _send(link) and not copy.claims:
            break


def _prepare(link: Link) -> None:
    copy = link.device.copy
    flight = Flight(
        write_id=new_write_id(copy.writer, copy.lineage),
        claims=copy.claims[:_MOST_CLAIMS],
        force=copy.force,
        played=copy.played,
    )
    head: dict[str, object] = {
        "epoch": link.hold.epoch,
        # A version that only shares its number with the stored one must meet a conflict too.
        "base_ver": 0 if copy.ver == link.hold.rewound_to else copy.ver,
        "write_id": flight["write_id"],
        "schema": link.game.schema,
    }
    head |= {"consume": flight["claims"]} if flight["claims"] else {}
    head |= {"force": True} if copy.force else {}
    if applied := unsaved_receipts(copy, link.device.ack_path):
        head["applied"] = applied
    old = (copy.spelled or copy.base) if copy.base and link.takes_edits else None
    method, fields = _content(old, copy.state)
    link.hold.request = method, f"{encode(head)[:-1]},{fields}}}"
    copy.flight, copy.sent, copy.claims = flight, copy.state, copy.claims[_MOST_CLAIMS:]
    copy.force = copy.played = False
    link.device.keep()


def _content(old: str | None, state: str) -> tuple[str, str]:
    """The method and the fields: edits if there is a text to edit and they are smaller, and else the whole save."""
    whole = f'"data":{state}'
    if old is not None:
        edits = edits_between(to_bytes(old), new := to_bytes(state))
        fields = f'"edits":{encode(edits)},"crc32":{zlib.crc32(new)}'
        if len(edits) <= 3 * _MOST_EDITS and len(to_bytes(fields)) < len(to_bytes(whole)):
            return "PATCH", fields
    return "POST", whole


async def _send(link: Link) -> bool:
    """False if it must go again, whole or with a lower ack."""
    copy, hold = link.device.copy, link.hold
    assert hold.request and copy.sent
    method, body = hold.request
    try:
        saved = await link.session.request(method, "/api/save", body)
    except GrantlaneError as error:
        if not is_verdict(error):
            raise
        if error.code == "bad_request" and _WANTS_A_PATCH in error.message:
            return await _give_up_edits(link)
        hold.request, sent = None, copy.sent
        copy.did_not_land()
        if link.shows_rewind(error) or (error.code == "bad_ack" and not link.has_doubted_ack):
            link.has_doubted_ack |= error.code == "bad_ack"
            link.device.keep()
            raise rewound() from error
        if error.code == "bad_ack" and _lower_ack(link, error.problem.get("last_seq")):
            return False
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
    hold.in_step, link.has_doubted_ack = True, False
    copy.landed(saved["ver"], hold.epoch)
    copy.saved_at = saved["saved_at"]
    link.device.keep()
    return True


def _lower_ack(link: Link, last_seq: int | None) -> bool:
    """No receipt accounts for the ack, which came with a file from a database that the server has lost."""
    device, ack = link.device, link.device.ack()
    if last_seq is None or ack.up_to(last_seq) == ack:
        return False
    distrust(device.copy, last_seq, device.ack_path)
    link.hold.grants_wait = True
    device.keep()
    return True


async def _give_up_edits(link: Link) -> bool:
    """Such a server refuses before it looks for a replay, and a newer one beside it may have taken an earlier try."""
    copy, hold = link.device.copy, link.hold
    link.takes_edits = False
    ver = await link.check_hold()
    hold.request = None
    if has_landed := ver > copy.ver:
        hold.refused, hold.grants_wait = None, True
        copy.landed(ver, hold.epoch)
    else:
        copy.did_not_land()
    link.device.keep()
    return has_landed
