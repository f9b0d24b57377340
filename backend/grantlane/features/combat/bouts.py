"""Run a fight on the game's own engine, or else on the built-in one."""

import msgspec

from grantlane.base.errors import Refusal
from grantlane.core.grants import hooked
from grantlane.features.combat import engine
from grantlane.platform.call import Call
from grantlane.rules import Bout, Fight, IllegalAction

_BOUT_BYTES = 1_000_000


def run(call: Call, fight: Fight) -> Bout:
    """Raises `bad_request` for an illegal action, and `rule_failed`."""
    try:
        return _run(call, fight)
    except IllegalAction as illegal:
        raise Refusal("bad_request", f"that action is not allowed: {illegal}") from None


def replay(call: Call, fight: Fight) -> Bout:
    """Of a stored fight. It has no events if the engine has changed since, and refuses one of its actions."""
    try:
        return _run(call, fight)
    except IllegalAction:
        return Bout([], None)


def _run(call: Call, fight: Fight) -> Bout:
    return _own(call, fight) if call.game.hooks.run_fight else engine.run(fight)


def _own(call: Call, fight: Fight) -> Bout:
    assert call.game.hooks.run_fight is not None
    with hooked.guarded(call, "run_fight"):
        try:
            # Through JSON both ways, so that the hook changes nothing of ours, and gives nothing that cannot be sent.
            text = msgspec.json.encode(call.game.hooks.run_fight(_copy(fight)))
        except IllegalAction as error:
            if not fight.actions:
                raise
            illegal = error
        else:
            if len(text) > _BOUT_BYTES:
                raise ValueError(f"it is over {_BOUT_BYTES} bytes as JSON")
            bout = msgspec.json.decode(text, type=Bout)
            if fight.autoplay and bout.winner is None:
                raise ValueError("with autoplay, a fight must have a winner")
            return bout
    raise illegal


def _copy(fight: Fight) -> Fight:
    return msgspec.json.decode(msgspec.json.encode(fight), type=Fight)
