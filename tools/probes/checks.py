"""Count and print one probe's checks. A miss does not stop the probe."""

from dataclasses import dataclass

from tools.probes.api import Answer

# Enough to tell what went wrong, without printing a whole save.
_SHOWN = 300


@dataclass
class Checks:
    passed: int = 0
    total: int = 0

    def that(self, claim: str, holds: bool, otherwise: str) -> None:
        self.total += 1
        self.passed += holds
        print(f"  ok    {claim}" if holds else f"  MISS  {claim}: {otherwise[:_SHOWN]}", flush=True)

    def equal(self, claim: str, found: object, wanted: object) -> None:
        self.that(claim, found == wanted, f"found {found!r:.140}, wanted {wanted!r:.140}")

    def refused(self, claim: str, answer: Answer, status: int, code: str) -> None:
        self.equal(claim, (answer.status, answer.code), (status, code))
