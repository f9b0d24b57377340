from grantlane import facade
from grantlane.battle.fight import Battle, Outcome, fight
from grantlane.call import Call
from grantlane.save.conflicts import showing_current
from grantlane.web.door import door


@door("POST", "/api/battle", refusals=("stale_epoch", "rule_failed", "no_team", "key_reused"))
async def battle(call: Call, body: Battle) -> Outcome:
    """Report a battle, and get its drop.

    A battle that is not credited still answers 200, with its `reason`.
    """
    async with showing_current(call), facade.locked(call) as tx:
        return await fight(tx, body)


DOORS = [battle]
