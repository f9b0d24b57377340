"""A cut object or array while a patch edits it. Only the runs that the patch reaches are opened."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

from msgspec import Raw

from grantlane.base.document import nodes
from grantlane.base.document.crowds import Allowance
from grantlane.base.document.cut import MAX_RUNS, Cutter, section, spelled_key
from grantlane.base.document.layout import Branch, Child, Run
from grantlane.base.document.model import Document, locate
from grantlane.base.document.nodes import Array, Container, Missing, Node, Object
from grantlane.base.document.pointer import Path

# Each search for a key scans the marks of every run. Past this many, opening them all is cheaper.
_SEARCHES = MAX_RUNS


class Draft(Container):
    __slots__ = (
        "allowance",
        "branch",
        "counts",
        "document",
        "opened",
        "places",
        "searched",
        "starts",
        "tail",
    )

    def __init__(self, document: Document, branch: Branch, allowance: Allowance | None) -> None:
        self.allowance = allowance
        self.document = document
        self.branch = branch
        self.opened: dict[int, Object | Array] = {}
        self.counts = [segment.count for segment in branch.segments]
        # Where each key of the opened segments is.
        self.places: dict[str, int] = {}
        self.searched: set[str] = set()
        # In an array: the index of each segment's first member, and then the length. Empty until it is needed.
        self.starts: list[int] = []
        # New members go last: into the last run, or into a run of their own after anything else.
        self.tail = len(self.counts) - 1
        if not branch.segments or isinstance(branch.segments[-1], Child):
            self.tail += 1
            self.counts.append(0)

    def _open(self, place: int) -> Object | Array:
        if place not in self.opened:
            segment = self.branch.segments[place] if place < len(self.branch.segments) else None
            container: Object | Array
            if segment is None:
                container = Object({}, {}) if self.branch.is_object else Array([])
            elif isinstance(segment, Run):
                if self.allowance:
                    self.allowance.spend(segment.count)
                container = self.document.open(self.branch, segment).copy()
            elif segment.key is None:
                container = Array([Draft(self.document, segment.branch, self.allowance)])
            else:
                key = segment.token(0)
                container = Object(
                    {key: Draft(self.document, segment.branch, self.allowance)}, {key: segment.key}
                )
            self.opened[place] = container
            if isinstance(container, Object):
                self.places.update(dict.fromkeys(container.members, place))
        return self.opened[place]

    def _find(self, token: str) -> tuple[int, str]:
        if not self.branch.is_object:
            for found in locate(token, self.counts):
                return found
            raise Missing
        if token not in self.places and token not in self.searched:
            self._search(token)
        if token not in self.places:
            raise Missing
        return self.places[token], token

    def slot(self, token: str) -> tuple[Any, str | int]:
        if self.branch.is_object:
            return self._open(self._find(token)[0]).members, token
        starts = self.starts = self.starts or list(accumulate(self.counts, initial=0))
        position = nodes.index(token, starts[-1])
        place = bisect_right(starts, position) - 1
        return (self.opened.get(place) or self._open(place)).members, position - starts[place]

    def _search(self, key: str) -> None:
        if len(self.searched) > _SEARCHES:
            return
        self.searched.add(key)
        if len(self.searched) > _SEARCHES:
            for place in range(len(self.branch.segments)):
                self._open(place)
            return
        for place, _ in self.document.holders(self.branch, key):
            if key not in self.places:
                self._open(place)

    def get(self, token: str) -> Node:
        place, inner = self._find(token)
        return self._open(place).get(inner)

    def replace(self, token: str, node: Node) -> None:
        place, inner = self._find(token)
        self._open(place).replace(inner, node)

    def add(self, token: str, node: Node) -> None:
        try:
            place, inner = self._find(token)
        except Missing:
            if not self.branch.is_object and token not in ("-", str(sum(self.counts))):
                raise
            place, inner = self.tail, token if self.branch.is_object else "-"
        container = self._open(place)
        container.add(inner, node)
        self.counts[place], self.starts = len(container.members), []
        if self.branch.is_object:
            self.places[token] = place

    def remove(self, token: str) -> Node:
        place, inner = self._find(token)
        node = self._open(place).remove(inner)
        self.counts[place], self.starts = self.counts[place] - 1, []
        self.places.pop(token, None)
        return node

    def behind(self, token: str) -> int:
        if self.branch.is_object:
            return 0
        return sum(self.counts[place] - int(inner) for place, inner in locate(token, self.counts))

    def encodable(self) -> object:
        if not self.opened:
            return self.document.raw(self.branch)
        members = [nodes.encode(self._open(place))[1:-1] for place in range(len(self.counts))]
        return Raw(self.branch.wrap(b",".join(filter(None, members))))

    def settle(self, cutter: Cutter, path: Path) -> Branch:
        """The branch after the edits. Untouched segments are shared with the old one."""
        if not self.opened:
            return self.branch
        old = self.branch.segments
        segments: list[Run | Child] = []
        done = 0
        for place in sorted(self.opened):
            segments += old[done:place]
            done = place + 1
            was = old[place] if place < len(old) else None
            segments += _settle(cutter, self.opened[place], was, path, sum(self.counts[:place]))
        return Branch.of(self.branch.is_object, segments + old[done:])


def _settle(
    cutter: Cutter, container: Object | Array, was: Run | Child | None, path: Path, first: int
) -> list[Run | Child]:
    if not container.members:
        return []
    if isinstance(was, Run):
        shielded = nodes.encode(container)
        if len(shielded) <= cutter.largest:
            run = cutter.run(shielded, container, len(path) + 1)
            # With other keys, the members may belong to other groups.
            if run.keys == was.keys:
                run.part = was.part
                return [run]
        return cutter.segments(container, path, first)
    keys = list(container.members) if isinstance(container, Object) else None
    members = container.members.values() if isinstance(container, Object) else container.members
    for position, member in enumerate(members):
        if isinstance(member, Draft):
            token = str(first + position) if keys is None else keys[position]
            child = Child(spelled_key(container, token), member.settle(cutter, (*path, token)))
            if len(members) == 1:
                return [child]
            before = cutter.segments(section(container, keys, 0, position), path, first)
            after = section(container, keys, position + 1, len(members))
            return [*before, child, *cutter.segments(after, path, first + position + 1)]
    return cutter.segments(container, path, first)
