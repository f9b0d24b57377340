"""A save as a layout, plus as much of its text as has been needed so far."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

import zstandard
from msgspec import Raw
from xxhash import xxh3_64_intdigest

from grantlane.document import nodes
from grantlane.document.frames import compress, decompress
from grantlane.document.layout import Branch, Run, mark
from grantlane.document.pointer import Path
from grantlane.document.text import shield, unshield

Value = Raw | Branch

digest = xxh3_64_intdigest

_SPLIT_RUNS = 8


class Unloaded(Exception):
    """The work needs a part that is not at hand. Supply its frame and run the work again."""

    def __init__(self, part: str) -> None:
        self.part = part


@dataclass(slots=True)
class Texts:
    """The text of runs, by digest. A save and the versions made from it share one of these."""

    # Stored parts, still compressed.
    frames: dict[str, bytes] = field(default_factory=dict)
    known: dict[int, bytes] = field(default_factory=dict)
    # The first few runs that were opened. A patch opens them, and then the checks on it do.
    split: dict[tuple[int, bool], nodes.Object | nodes.Array] = field(default_factory=dict)

    def of(self, run: Run) -> bytes:
        """A frame that is damaged, or is of another version, counts as not at hand."""
        if run.digest not in self.known and run.part in self.frames:
            try:
                # Compact JSON has no line break of its own.
                texts = decompress(self.frames[run.part]).split(b"\n")
            except zstandard.ZstdError:
                texts = []
            self.known.update({digest(text): text for text in texts})
        if run.digest not in self.known:
            raise Unloaded(run.part)
        return self.known[run.digest]


@dataclass(slots=True)
class Document:
    """Never changed in place: a patch or an upload gives a new one that shares the untouched runs."""

    root: Branch
    # The key marks of object runs, by Run.keys.
    marks: dict[int, bytes]
    texts: Texts
    _parts: dict[str, list[Run]] | None = field(default=None, compare=False)

    @classmethod
    def empty(cls) -> "Document":
        return cls(Branch.of(True, []), {}, Texts())

    @property
    def size(self) -> int:
        return self.root.size

    def parts(self) -> dict[str, list[Run]]:
        if self._parts is None:
            self._parts = by_part(self.root.runs())
        return self._parts

    def with_only(self, frames: dict[str, bytes]) -> "Document":
        """The same save, with none of its text at hand but these frames."""
        return Document(self.root, self.marks, Texts(dict(frames)), self._parts)

    def frame(self, runs: Iterable[Run]) -> bytes:
        return compress(b"\n".join([self.texts.of(run) for run in runs]))

    def text(self, value: Value | None = None) -> bytes:
        """The client's bytes, of one value or of the whole save."""
        value = self.root if value is None else value
        if isinstance(value, Raw):
            return unshield(value)
        return b"".join(self.pieces(value))

    def pieces(self, branch: Branch) -> list[bytes]:
        """The text of a branch, yet to be joined."""
        pieces = [b"{" if branch.is_object else b"["]
        for each in branch.segments:
            if isinstance(each, Run):
                pieces += (self.texts.of(each), b",")
            else:
                pieces += (each.prefix, *self.pieces(each.branch), b",")
        if branch.segments:
            pieces.pop()
        return [*pieces, b"}" if branch.is_object else b"]"]

    def raw(self, value: Value) -> Raw:
        return value if isinstance(value, Raw) else Raw(shield(self.text(value)))

    def open(self, branch: Branch, run: Run) -> nodes.Object | nodes.Array:
        """The caller may change what it gets."""
        key = run.digest, branch.is_object
        container = self.texts.split.get(key) or nodes.split(branch.wrap(shield(self.texts.of(run))))
        assert container is not None
        if len(self.texts.split) < _SPLIT_RUNS:
            self.texts.split[key] = container
        return container.copy()

    def holders(self, branch: Branch, token: str) -> list[tuple[int, str]]:
        """The segments that may hold `token`: each one's place, and what the token is inside it."""
        if branch.is_object:
            wanted, marks = mark(token), self.marks
            return [
                (place, token)
                for place, each in enumerate(branch.segments)
                if (marks[each.keys].find(wanted) >= 0 if isinstance(each, Run) else each.token(0) == token)
            ]
        return locate(token, [each.count for each in branch.segments])

    def member(self, value: Value, token: str) -> Value | None:
        if isinstance(value, Raw):
            return _get(nodes.split(value), token)
        for place, inner in self.holders(value, token):
            segment = value.segments[place]
            if not isinstance(segment, Run):
                return segment.branch
            if (found := _get(self.open(value, segment), inner)) is not None:
                return found
        return None

    def at(self, path: Path) -> Value | None:
        value: Value | None = self.root
        for token in path:
            value = None if value is None else self.member(value, token)
        return value

    def parts_at(self, path: Path, branch: Branch | None = None) -> set[str]:
        """The parts that reading or changing `path` is likely to need. It reads none of them."""
        branch = branch or self.root
        if not path:
            return {run.part for run in branch.runs()}
        places = [place for place, _ in self.holders(branch, path[0])]
        # What is not there yet would be added at the end.
        segments = [branch.segments[place] for place in places] or branch.segments[-1:]
        parts: set[str] = set()
        for segment in segments:
            if isinstance(segment, Run):
                parts.add(segment.part)
            elif places:
                parts |= self.parts_at(path[1:], segment.branch)
        return parts


def by_part(runs: list[Run]) -> dict[str, list[Run]]:
    parts: dict[str, list[Run]] = {}
    for run in runs:
        if run.part in parts:
            parts[run.part].append(run)
        else:
            parts[run.part] = [run]
    return parts


def locate(token: str, counts: list[int]) -> list[tuple[int, str]]:
    """Which of an array's segments, of these lengths, holds index `token`, and at which index of its own."""
    starts = list(accumulate(counts, initial=0))
    try:
        position = nodes.index(token, starts[-1])
    except nodes.Missing:
        return []
    place = bisect_right(starts, position) - 1
    return [(place, str(position - starts[place]))]


def _get(container: nodes.Container | None, token: str) -> Raw | None:
    try:
        found = None if container is None else container.get(token)
    except nodes.Missing:
        return None
    assert found is None or isinstance(found, Raw)
    return found
