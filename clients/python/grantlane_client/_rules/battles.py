"""Battles that waited arrive within seconds, which the budgets take for cheating, or after their state
has been replaced by one that has not opened their encounter.

One that was declined gave nothing, so it is safe to send again under a new key.
"""

import json
import time
from contextlib import suppress
from typing import Any

from grantlane_client._json.pointer import at, parse
from grantlane_client._rules.copy import Copy, Gate, Write
from grantlane_client._rules.keys import new_key

BATTLE = "/api/battle"
_SPAWN_WAIT_SECONDS = 30
_SPAWN_TRIES = 20


def unlocked(copy: Copy) -> list[Write]:
    """The outbox, less the wins that the stored save does not allow yet."""
    has_gates = any("gate" in write for write in copy.outbox)
    base = json.loads(copy.base) if has_gates and copy.base else None

    def is_open(gate: Gate) -> bool:
        reached = (_reaches(at(base, parse(pointer)), least) for pointer, least in gate["requires"].items())
        return base is not None and gate["ver"] != copy.ver and all(reached)

    return [write for write in copy.outbox if "gate" not in write or is_open(write["gate"])]


def _reaches(value: Any, least: float) -> bool:
    with suppress(TypeError, ValueError):
        return bool((float(value) if isinstance(value, str) else value or 0) >= least)
    return False


class Backlog:
    def __init__(self) -> None:
        # The writes that have met no delay. What the budgets say of those stands.
        self.prompt: set[str] = set()
        self._held_until = 0.0

    def is_late(self, write: Write) -> bool:
        return write["path"] == BATTLE and ("orphan" in write or write["id"] not in self.prompt)

    def holds(self, write: Write) -> bool:
        return self.is_late(write) and time.monotonic() < self._held_until

    def requeue(self, copy: Copy, write: Write, answer: dict[str, Any]) -> bool:
        """Whether the battle is to be sent again."""
        if not self.is_late(write):
            return False
        reason = answer.get("reason")
        if reason == "locked" and write.get("orphan"):
            for each in copy.outbox:
                if each.get("orphan") and each["body"].get("encounter") == write["body"]["encounter"]:
                    each["gate"] = Gate(ver=copy.ver, requires=answer.get("requires") or {})
        elif reason == "rate_cap" and not write.get("rechained"):
            spent, chain = write["body"]["chain"], f"late-{new_key()}"
            for each in copy.outbox:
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
