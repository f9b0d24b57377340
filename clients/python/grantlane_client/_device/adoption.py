"""Which copy a lane starts from: the stored one, the progress that the game had before, or a new game."""

import json
import time
from contextlib import suppress

from grantlane_client._device import neighbours
from grantlane_client._device.mirror import Mirror, mark_of
from grantlane_client._device.profiles import Profile
from grantlane_client._errors import GrantlaneError
from grantlane_client._json.differences import alike_texts
from grantlane_client._rules.ack import Ack, ack_in
from grantlane_client._rules.copy import Copy


def load(mirror: Mirror, profile: Profile, *, adopt: bool | None = False) -> None:
    """Make this profile's copy the device's. The game gets its state at the next `attach`."""
    device, game = mirror.device, mirror.game
    copy = device.stored_copy(profile)
    # Only the very first copy starts from the game's own state, which later may be another account's.
    others = None if copy or adopt is False else device.other_copies()
    device.use(profile, copy or Copy(game.fresh(), schema=game.schema, played_at=time.time()))
    mirror.detach("load")
    mirror.error, mirror.is_news = None, adopt is False
    mirror.new_copy_at = None if copy else time.monotonic()
    if copy and adopt is not False and not device.is_outdated:
        _keep_displaced(mirror)
    if others is not None:
        _consider(mirror, others, is_told_to=adopt is True)
    if device.is_outdated:
        # A state of a shape that this build does not know is neither shown to it nor written over.
        game.notify(lambda text: game.put(text, "load"), game.fresh())
    device.keep()


def _keep_displaced(mirror: Mirror) -> None:
    """What the game has loaded by itself and is about to lose. It may be an import, or play without the client."""
    device, game, now = mirror.device, mirror.game, time.time()
    if (text := game.read()) is None or mark_of(text) in device.copy.marks:
        return
    is_known = alike_texts(device.stamped(text), device.copy.state, now) or neighbours.readers_of(
        mirror, text
    )
    if not (is_known or game.is_fresh(json.loads(text), now)):
        device.copy.set_aside("displaced", text)


def _consider(mirror: Mirror, others: list[Copy], *, is_told_to: bool) -> None:
    device, game, copy, now = mirror.device, mirror.game, mirror.device.copy, time.time()
    if (text := game.own_text()) is None:
        return
    played, readers = not game.is_fresh(json.loads(text), now), neighbours.readers_of(mirror, text)
    is_kept = any(alike_texts(text, each.state, now) for each in [*others, *(r.device.copy for r in readers)])
    is_marked = any(mark_of(text) in each.marks for each in others)
    has_ack = any(each.account for each in others) and ack_in(text, device.ack_path) != Ack()
    if is_told_to or not played or not (is_kept or readers or is_marked or has_ack):
        copy.state, copy.played, copy.marks = text, played, [mark_of(text), 0]
        # At once, since it may be playing. A failure is in the status.
        with suppress(GrantlaneError):
            mirror.attach()
    elif not is_kept:
        copy.refused = device.file_of("save", json.loads(text))
        detail = (
            "the game's state seems to be another slot's, so this one starts anew; see the option `adopt`"
        )
        game.report(GrantlaneError("not_adopted", detail))
