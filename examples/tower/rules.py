"""The server's half of the duel. public/rules/torches.js counts the same torches, to draw them."""

from typing import Literal

from grantlane.rules import IllegalAction, Match, Ruling

MOST = 3


def judge_match(match: Match) -> Ruling:
    """Players take turns to put out one to three torches, and whoever puts out the last wins."""
    left = 9 + int(match.seed[0], 16) % 6
    to_move: Literal[0, 1] = 1 if int(match.seed[1], 16) % 2 else 0
    for turn in match.turns:
        count = turn.data.get("count")
        if turn.side != to_move:
            raise IllegalAction("it is the other player's turn")
        if type(count) is not int or not 1 <= count <= min(MOST, left):
            raise IllegalAction(f"put out 1 to {min(MOST, left)} torches")
        left -= count
        if left == 0:
            return Ruling(winner=turn.side)
        to_move = 0 if to_move else 1
    return Ruling(to_move=to_move)
