"""A save as a layout, plus the text of its runs."""

from bisect import bisect_right
from collections.abc import Callable
from io import BytesIO
from itertools import accumulate

from msgspec import Raw, Struct
from xxhash import xxh3_64_intdigest

from grantlane.base.document import nodes
from grantlane.base.document.layout import Branch, Run, Spine, mark
from grantlane.base.document.pointer import ANY, Path
from grantlane.base.document.text import shield, unshield

Value = Raw | Branch

digest = xxh3_64_intdigest

_SPLIT_RUNS = 16


class Unloaded(Exception):
    """The work needs the named part, which is not at hand."""


class Splice(Struct, gc=False):
    """The bytes to keep and to drop, by turns, and what takes the place of each that is dropped."""

    lengths: list[int]
    inserts: list[bytes]

    def pieces(self, text: bytes) -> list[bytes]:
        """What is kept of `text` and what is dropped, by turns."""
        return list(map(BytesIO(text).read, [*self.lengths, -1]))

    def applied(self, text: bytes) -> bytes:
        pieces = self.pieces(text)
        pieces[1::2] = self.inserts
        return b"".join(pieces)


class Texts(Struct):
    """The text of runs, by digest. A save and the versions made from it share one of these."""

    known: dict[int, bytes] = {}
    # For a save that is read a part at a time. It gives a part's text by name, or nothing.
    supply: Callable[[str], bytes] | None = None
    # The first few runs that were opened. A write opens them, and then the checks on it do.
    split: dict[tuple[int, bool], nodes.Object | nodes.Array] = {}
    # How edits made a run from another, by the digests of the old one and the new.
    splices: dict[tuple[int, int], Splice] = {}

    def learn(self, part: bytes) -> None:
        # Compact JSON has no line break of its own.
        for text in part.split(b"\n") if b"\n" in part else [part]:
            self.known[digest(text)] = text

    def of(self, run: Run) -> bytes:
        """A part that is damaged, or is of another version, counts as not at hand."""
        if run.digest not in self.known:
            if self.supply:
                self.learn(self.supply(run.part))
            if run.digest not in self.known:
                raise Unloaded(run.part)
        return self.known[run.digest]

    def tidy(self) -> None:
        """Let go of what only spares work. Freed before a wait, its memory is reused while the CPU still caches it."""
        self.split.clear()
        self.splices.clear()

    def keep_open(self, run: Run, container: nodes.Object | nodes.Array) -> None:
        if len(self.split) < _SPLIT_RUNS:
            self.split[run.digest, isinstance(container, nodes.Object)] = container


class Document(Struct, eq=False):
    """Never changed in place: a patch or an upload gives a new one that shares the untouched runs."""

    root: Branch
    # The key marks of object runs, by Run.keys.
    marks: dict[int, bytes]
    texts: Texts
    # These three follow from `root`, and are worked out when first needed.
    _runs: list[Run] | None = None
    _parts: dict[str, list[Run]] | None = None
    _spine: Spine | None = None

    @classmethod
    def empty(cls) -> "Document":
        return cls(Branch.of(True, []), {}, Texts())

    @property
    def size(self) -> int:
        return self.root.size

    def runs(self) -> list[Run]:
        if self._runs is None:
            self._runs = self.root.runs()
        return self._runs

    def parts(self) -> dict[str, list[Run]]:
        if self._parts is None:
            self._parts = by_part(self.runs())
        return self._parts

    def spine(self) -> Spine:
        if self._spine is None:
            self._spine = Spine.of(self.root)
        return self._spine

    def run_texts(self) -> list[bytes]:
        """Of a save that is all at hand."""
        known = self.texts.known
        return [known[run.digest] for run in self.runs()]

    def part_text(self, name: str) -> bytes:
        runs = self.parts()[name]
        return self.texts.of(runs[0]) if len(runs) == 1 else b"\n".join(map(self.texts.of, runs))

    def fork(self) -> "Document":
        """The same save, sharing nothing that work on it would change."""
        texts = Texts(self.texts.known.copy())
        return Document(self.root, self.marks, texts, self._runs, self._parts, self._spine)

    def alone(self) -> "Document":
        """A fork that holds no other version's text."""
        known = self.texts.known
        texts = Texts({run.digest: known[run.digest] for run in self.runs()})
        return Document(self.root, self.marks, texts, self._runs, self._parts, self._spine)

    def text(self, value: Value | None = None) -> bytes:
        """The client's bytes, of one value or of the whole save."""
        value = self.root if value is None else value
        if isinstance(value, Raw):
            return unshield(value)
        spine = self.spine() if value is self.root else Spine.of(value)
        return b"".join(spine.weave(list(map(self.texts.of, value.runs()))))

    def raw(self, value: Value) -> Raw:
        return value if isinstance(value, Raw) else Raw(shield(self.text(value)))

    def open(self, branch: Branch, run: Run) -> nodes.Object | nodes.Array:
        """The caller must copy it before changing it."""
        container = self.texts.split.get((run.digest, branch.is_object))
        if container is None:
            container = nodes.split(branch.wrap(shield(self.texts.of(run))))
            assert container is not None
            self.texts.keep_open(run, container)
        return container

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

    def shares_member(self, old: "Document", token: str) -> bool:
        """A glance at a member of the root, which says False if it cannot tell."""
        if self._spine is None or self._spine is not old._spine or self.marks is not old.marks:
            return False
        ours, theirs = self.root.segments, old.root.segments
        return all(ours[place] is theirs[place] for place, _ in self.holders(self.root, token))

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
        if not path or path[0] == ANY:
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
