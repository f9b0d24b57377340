"""What a game's `feature.py` imports, to add routes, tables, jobs, tasks and listeners of its own.

FEATURE = Feature()

@FEATURE.post
async def bribe(player: Player) -> None:
    await player.charge({"gold": 10})
    player.give(Reward(items=["gate_key"]))
"""

from grantlane.core.events import Erasing, Won
from grantlane.extend.feature import Feature
from grantlane.extend.player import Player, Refused, Viewer
from grantlane.extend.work import Attempt, Task
from grantlane.rules import Reward

__all__ = ["Attempt", "Erasing", "Feature", "Player", "Refused", "Reward", "Task", "Viewer", "Won"]
