"""Battles that waited arrive within seconds, which the budgets take for cheating.

One that a budget declined gave nothing, so it is safe to send again under a new key.
"""

import time

from grantlane_client._copy import Write
from grantlane_client._profiles import new_key

BATTLE = "/api/battle"
_SPAWN_WAIT_SECONDS = 30
_SPAWN_TRIES = 20


class Backlog:
    def __init__(self) -> None:
        # The writes that have met no delay. What the budgets say of those stands.
        self.prompt: set[str] = set()
        self._held_until = 0.0

    def is_late(self, write: Write) -> bool:
        return write["path"] == BATTLE and write["id"] not in self.prompt

    def holds(self, write: Write) -> bool:
        return self.is_late(write) and time.monotonic() < self._held_until

    def requeue(self, outbox: list[Write], write: Write, reason: str | None) -> bool:
        """Whether the battle is to be sent again."""
        if not self.is_late(write):
            return False
        if reason == "rate_cap" and not write.get("rechained"):
            spent, chain = write["body"]["chain"], f"late-{new_key()}"
            for each in outbox:
                if each is write or (
                    self.is_late(each) and not each.get("overtook") and each["body"]["chain"] == spent
                ):
                    each["body"]["chain"] = chain
            write["rechained"] = True
        elif reason == "spawn_budget" and write.get("tries", 0) < _SPAWN_TRIES:
            write["tries"] = write.get("tries", 0) + 1
            self._held_until = time.monotonic() + _SPAWN_WAIT_SECONDS
        else:
            return False
        write["body"]["event_id"] = new_key()
        return True
