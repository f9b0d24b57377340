"""Where a path that matches nothing stops matching."""

from dataclasses import dataclass

from msgspec import Raw

from grantlane.base.document.model import Document
from grantlane.base.document.pointer import ANY, Path
from grantlane.cli.author.check.finding import Finding
from grantlane.cli.author.terminal import clip, pointer
from grantlane.cli.author.values import ARRAY, OBJECT, kind_of, matches, members
from grantlane.config.mistakes import suggest
from grantlane.config.wording import count


@dataclass(frozen=True)
class Miss:
    # The longest start of the path that matches, what it matches, and the token that then leads nowhere.
    reached: Path
    values: list[Raw]
    token: str

    @property
    def is_vacant(self) -> bool:
        """Whether the path may be right, and this player has nothing there yet."""
        vacant = (b"[]", b"{}") if self.token == ANY else (b"[]",) if self.token.isdecimal() else ()
        return all(bytes(value) in (*vacant, b"null") for value in self.values)

    def known_keys(self) -> list[str]:
        objects = (value for value in self.values if kind_of(value) == OBJECT)
        return list(dict.fromkeys(key for value in objects for key in members(value)))

    def finding(self) -> Finding:
        if self.is_vacant:
            return Finding("empty", f"{pointer(self.reached)} holds nothing in this save")
        return Finding("FAULT", f"no match: {self.cause()}")

    def cause(self) -> str:
        where, kinds = pointer(self.reached), {kind_of(value) for value in self.values}
        if OBJECT in kinds and self.token != ANY:
            return f'{where} has no key "{clip(self.token)}"{suggest(self.token, self.known_keys())}'
        if ARRAY in kinds and self.token != ANY:
            longest = max(len(members(value)) for value in self.values)
            return f'{where} is an array of {count(longest, "member")}; name a position from 0, or "*"'
        return f"{where} is {' or '.join(sorted(kinds))}, with nothing inside"


def find_miss(document: Document, pattern: Path) -> Miss:
    """`pattern` matches nothing in `document`."""
    depth, values = 0, [document.raw(document.root)]
    while found := matches(document, pattern[: depth + 1]):
        depth, values = depth + 1, list(found.values())
    return Miss(pattern[:depth], values, pattern[depth])
