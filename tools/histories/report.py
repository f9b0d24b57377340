"""What is asked of the harness, and what it answers."""

from msgspec import Struct, field


class History(Struct, frozen=True):
    seed: int
    # The numbers of the steps to take. By default, all.
    steps: tuple[int, ...] | None = None


class Breach(Struct):
    invariant: str
    detail: str


class Outcome(Struct):
    seed: int
    steps: list[int]
    breaches: list[Breach]
    counts: dict[str, int]
    trace: list[str]

    def __str__(self) -> str:
        return "\n".join(f"seed {self.seed}: {each.invariant}: {each.detail}" for each in self.breaches)


class Report(Struct):
    # Each one's sentence, by its name.
    invariants: dict[str, str]
    events: list[str]
    histories: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    failures: list[Outcome] = field(default_factory=list)

    def add(self, outcome: Outcome) -> None:
        self.histories += 1
        for event, count in outcome.counts.items():
            self.counts[event] = self.counts.get(event, 0) + count
        if outcome.breaches:
            self.failures.append(outcome)

    def unseen(self) -> list[str]:
        return [event for event in self.events if event not in self.counts]

    def breaking(self, invariant: str) -> list[int]:
        """The seeds that do."""
        return sorted(
            each.seed for each in self.failures if any(one.invariant == invariant for one in each.breaches)
        )

    def __str__(self) -> str:
        lines = [f"{self.counts.get(event, 0):>9,} {event}" for event in self.events]
        for name, sentence in self.invariants.items():
            seeds = self.breaking(name)
            lines.append(f"MISS {sentence}: seeds {seeds}" if seeds else f"ok   {sentence}")
        return "\n".join([*lines, f"{self.histories - len(self.failures)}/{self.histories} histories"])
