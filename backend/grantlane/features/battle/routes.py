from grantlane.core import facade
from grantlane.core.save.conflicts import showing_current
from grantlane.features.battle.fight import Battle, Outcome, fight
from grantlane.features.combat.errors import NO_TEAM
from grantlane.platform.call import Call
from grantlane.platform.web.door import door


@door("POST", "/api/battle", refusals=("stale_epoch", "rule_failed", NO_TEAM, "key_reused"))
async def battle(call: Call, body: Battle) -> Outcome:
    """Report a battle, and get its drop.

    A battle that is not credited still answers 200, with its `reason`.
    """
    async with showing_current(call), facade.locked(call) as tx:
        return await fight(tx, body)


DOORS = [battle]
