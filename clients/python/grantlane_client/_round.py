"""One round of talk with the server. The order here is the order on the wire."""

from grantlane_client import _grants, _opening, _saving
from grantlane_client._errors import GrantlaneError, is_verdict
from grantlane_client._link import Link
from grantlane_client._outbox import Outbox
from grantlane_client._status import is_halting

# A save can bring a correction, whose ack needs a save. A game that never stops must not hold a round for ever.
_SPARE_PASSES = 8


async def talk(link: Link, outbox: Outbox, *, poll: bool, discard: bool) -> None:
    await _opening.follow_login(link, outbox)
    hold, copy = link.hold, link.device.copy
    if hold.epoch is None:
        await _opening.open_realm(link, outbox, discard=discard)
    elif poll or hold.check_waits:
        # It stays due until it is answered, so that a round which sends nothing cannot pass for being online.
        hold.check_waits = True
        await link.check_hold()
        hold.check_waits, hold.grants_wait = False, True
    if hold.time_away_waits:
        await _grants.claim_time_away(link)
    await outbox.send(outbox.pinned())
    for _ in range(_SPARE_PASSES + len(copy.outbox)):
        await _save(link, outbox)
        if hold.grants_wait:
            hold.stuck = await _grants.drain(link)
        outbox.callers.deliver()
        is_refused = hold.refused is not None and hold.refused[0] == copy.state
        if (copy.is_stored or is_refused) and not outbox.due():
            break
    if hold.refused:
        raise hold.refused[1].with_traceback(None)


async def _save(link: Link, outbox: Outbox) -> None:
    """Save, and then send the writes whose gates read that save."""
    made_before = {write["id"] for write in link.device.copy.outbox}
    try:
        await _saving.save(link)
    except GrantlaneError as error:
        # A save that is too large must not stop the dismantle that would shrink it.
        if is_halting(error) or not is_verdict(error) or not link.hold.in_step:
            raise
    await outbox.send([write for write in outbox.due() if write["id"] in made_before])
