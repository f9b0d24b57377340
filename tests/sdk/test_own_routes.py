"""`call` and `ask`, on a game with a feature.py."""

import pytest

from tests.sdk.driver import GAME
from tests.sdk.steps import refusal

FEATURE = """
from msgspec import Struct
from grantlane.extend import Feature, Refused, Reward

FEATURE = Feature()

class Dig(Struct):
    depth: int

@FEATURE.post
async def dig(player, args: Dig) -> int:
    if args.depth > await player.read("/maxFloor"):
        raise Refused("too_deep", "climb first")
    await player.charge({"gold": args.depth})
    player.give(Reward(items=["oak-club"], extra={"xp": 2}))
    return await player.balance("gold")

@FEATURE.get
async def left_after(player, args: Dig) -> int:
    return await player.balance("gold") - args.depth
"""


@pytest.fixture
def digger(game, owner, api, serve):
    owner.gift(currency={"gold": 10})
    game.settle()
    game.network.api = serve(GAME, files={"feature.py": FEATURE}, clock=api.clock, token_hours=24)
    return game


def test_a_call_sees_the_latest_save_and_applies_its_grant(digger):
    assert refusal(digger, "call", "dig", {"depth": 3}).problem["reason"] == "too_deep"
    digger.play(maxFloor=3)
    result = digger.call("call", "dig", {"depth": 3})
    assert result["answer"] == 7 and digger.uids == [result["grant"]["items"][0]["uid"]]
    assert digger.call("ask", "left_after", {"depth": 2}) == 5
    assert refusal(digger, "call", "no/such", {}).code == "not_found"


def test_a_call_made_offline_outlives_a_crash_and_pays_once(digger):
    digger.network.offline = True
    digger.begin("call", "dig", {"depth": 1})
    digger.call("save")
    digger.restart().settle()
    assert (len(digger.uids), digger.state["xp"], digger.call("wallet")) == (1, 2, {"gold": 9})
