"""What one configured path came to in one save."""

from typing import Literal, NamedTuple

# Only a FAULT makes the command fail.
Verdict = Literal["ok", "empty", "warning", "FAULT"]


class Finding(NamedTuple):
    verdict: Verdict
    text: str
