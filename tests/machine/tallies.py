"""What the shop has left and what a named reward is due, by the words of game.toml."""

from collections import defaultdict
from datetime import timedelta

from tests.machine.saves import RULES

OFFERS, REWARDS = RULES["shop"], RULES["rewards"]
OFFLINE = REWARDS["offline"]["offline"]


class Tallies:
    def __init__(self, model):
        self.model = model
        # The time of each unit bought and each claim paid.
        self._times = defaultdict(list)
        # By generation: the seconds away that are still to be paid, and up to when they are counted.
        self._away = {}

    def times(self, name):
        """A realm's own count starts again with each generation."""
        per_account = name in ("relic", "welcome")
        return self._times[name, None if per_account else self.model.generation]

    def left(self, offer):
        if "stock" not in OFFERS[offer]:
            return None
        return OFFERS[offer]["stock"] - len(self._recent(offer, OFFERS[offer]))

    def refusal(self, name):
        """The code that a claim would get, or None."""
        reward = REWARDS[name]
        if "offline" in reward:
            return None if self._unpaid() >= OFFLINE["seconds"] else "not_ready"
        if self._recent(name, reward):
            return "not_ready" if reward.keys() & {"every", "cooldown"} else "already_claimed"
        tick = self.model.data["tick"] if self.model.data else 0
        return "locked" if tick < reward.get("requires", {}).get("/tick", 0) else None

    def claim(self, name):
        """Returns how many times over it is paid."""
        now = self.model.clock.now
        self.times(name).append(now)
        if "offline" not in REWARDS[name]:
            return 1
        self.count_absence()
        seconds, until = self._away[self.model.generation]
        self._away[self.model.generation] = seconds % OFFLINE["seconds"], until
        return int(seconds // OFFLINE["seconds"])

    def count_absence(self):
        if self._absence():
            self._away[self.model.generation] = self._unpaid(), self.model.clock.now

    def _unpaid(self):
        seconds, _ = self._away.get(self.model.generation, (0, None))
        return min(seconds + self._absence(), OFFLINE["cap"])

    def _absence(self):
        model = self.model
        if model.saved_at is None:
            return 0
        _, until = self._away.get(model.generation, (0, model.saved_at))
        seconds = (model.clock.now - max(until, model.saved_at)).total_seconds()
        return seconds if seconds >= OFFLINE["seconds"] else 0

    def _recent(self, name, rules):
        now = self.model.clock.now
        if "every" in rules:
            return [time for time in self.times(name) if time.date() == now.date()]
        if "cooldown" in rules:
            return [time for time in self.times(name) if now - time < timedelta(seconds=rules["cooldown"])]
        return self.times(name)
