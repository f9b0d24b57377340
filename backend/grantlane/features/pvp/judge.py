"""Ask the game's `judge_match` how a match stands."""

import msgspec

from grantlane import rules
from grantlane.base.errors import Refusal
from grantlane.core.grants import hooked
from grantlane.features.pvp import queries
from grantlane.features.pvp.model import Match
from grantlane.platform.call import Call
from grantlane.rules import IllegalAction, Ruling

# For each player. The judge reads all the turns at every turn, so these bound what one request costs.
TURNS = 1000
BYTES = 262_144


async def ruling(call: Call, match: Match, *, is_new_turn: bool, time_is_up: bool) -> Ruling | None:
    """None if the game does not judge it. Raises `too_large`, `bad_request` for an illegal turn, and `rule_failed`."""
    if not (hook := call.game.hooks.judge_match):
        return None
    last = sum(match.turns)
    rows = await call.db.fetch(queries.TURNS, match.id, 0, last, last) if last else []
    for side, count in enumerate(match.turns):
        if count > TURNS or sum(len(row["data"]) for row in rows if row["side"] == side) > BYTES:
            detail = f"in a judged match, a player sends at most {TURNS} turns and {BYTES} bytes"
            raise Refusal("too_large", detail, limit=BYTES)
    turns = [rules.Turn(row["side"], msgspec.json.decode(row["data"])) for row in rows]
    with hooked.guarded(call, "judge_match"):
        try:
            given = hook(rules.Match(match.queue, match.seed, turns, time_is_up))
        except IllegalAction as error:
            if not is_new_turn:
                raise
            illegal = error
        else:
            # Through JSON, which checks the fields of a dataclass too.
            return None if given is None else msgspec.json.decode(msgspec.json.encode(given), type=Ruling)
    raise Refusal("bad_request", f"that turn is not allowed: {illegal}")
