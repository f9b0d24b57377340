"""What differs between two versions of a save, found without reading the runs that they share."""

from collections.abc import Iterator

from msgspec import Raw

from grantlane.base.document import nodes
from grantlane.base.document.crowds import Allowance
from grantlane.base.document.cut import raws
from grantlane.base.document.layout import Branch, Child, Run, mark
from grantlane.base.document.model import Document, Value, locate
from grantlane.base.document.pointer import ANY, Path
from grantlane.base.document.projection import alike

_Placed = list[tuple[int, Run | Child]]


class Change:
    """The old and the new value at one path. None stands for no value."""

    __slots__ = ("_allowance", "_opened", "_segments", "_steps", "document", "new", "old", "path")

    def __init__(
        self,
        document: Document,
        old: Value | None,
        new: Value | None,
        path: Path = (),
        allowance: Allowance | None = None,
    ) -> None:
        """With an `allowance`, listing too many members of bags, or under `*`, raises TooMany."""
        self._allowance = allowance
        # The new version. It shares its texts with the old one.
        self.document = document
        self.old = old
        self.new = new
        self.path = path
        # What has been worked out so far, since a game's patterns share their first steps.
        self._segments: dict[bool, tuple[_Placed, _Placed]] = {}
        self._steps: dict[tuple[str, bool], list[Change]] = {}
        self._opened: dict[tuple[int, int], dict[str, Value]] = {}

    def at(self, pattern: Path, *, ordered: bool = True) -> list["Change"]:
        """The changes at the paths that match `pattern`.

        Without `ordered`, members that only shifted along an array under `*` may be left out. That suits
        a caller who counts values and does not mind where each is.
        """
        changes = [self]
        for depth, token in enumerate(pattern):
            if 0 < depth < len(pattern) - 1:
                changes = [each for each in changes if not each.is_alike_at(pattern[depth:])]
            changes = [inner for each in changes for inner in each._step(token, ordered or token != ANY)]
        return changes

    def is_alike_at(self, pattern: Path) -> bool:
        """A quick look, which says False when it cannot tell."""
        return isinstance(self.old, Raw) and isinstance(self.new, Raw) and alike(self.old, self.new, pattern)

    def members(self) -> tuple[list[Raw], list[Raw]]:
        """Of each side that is an object or an array: at least the members that came or went."""
        old, new = self._unshared(ordered=False)
        self._spend_on(old + new)
        return list(self._listed(self.old, old)), list(self._listed(self.new, new))

    def _spend_on(self, segments: _Placed) -> None:
        self._spend(sum([segment.count for _, segment in segments]))

    def _spend(self, members: int) -> None:
        if self._allowance:
            self._allowance.spend(members)

    def _step(self, token: str, ordered: bool) -> list["Change"]:
        if (token, ordered) not in self._steps:
            if ordered not in self._segments:
                self._segments[ordered] = self._unshared(ordered)
            old_segments, new_segments = self._segments[ordered]
            if token == ANY:
                self._spend_on(old_segments + new_segments)
            old, new = (
                self._members(self.old, old_segments, token),
                self._members(self.new, new_segments, token),
            )
            self._steps[token, ordered] = [
                Change(self.document, old.get(each), new.get(each), (*self.path, each), self._allowance)
                for each in ({**old, **new} if token == ANY else (token,))
                if old.get(each) != new.get(each)
            ]
        return self._steps[token, ordered]

    def _unshared(self, ordered: bool) -> tuple[_Placed, _Placed]:
        if _are_like_objects(self.old, self.new):
            pairs = zip(self.old.segments, self.new.segments, strict=True)  # type: ignore[union-attr]
            moved = [(place, was, now) for place, (was, now) in enumerate(pairs) if was != now]
            return [(place, was) for place, was, _ in moved], [(place, now) for place, _, now in moved]
        old, new = _placed(self.old), _placed(self.new)
        if not (isinstance(self.old, Branch) and isinstance(self.new, Branch)):
            return old, new
        if self.old.is_object != self.new.is_object:
            return old, new
        by_position = ordered and not self.old.is_object
        waiting: dict[tuple[int, int], list[int]] = {}
        for place, (position, segment) in enumerate(old):
            if isinstance(segment, Run):
                waiting.setdefault((segment.digest, position if by_position else 0), []).append(place)
        shared: set[int] = set()
        fresh: _Placed = []
        for position, segment in new:
            twins = isinstance(segment, Run) and waiting.get((segment.digest, position if by_position else 0))
            if twins:
                shared.add(twins.pop())
            else:
                fresh.append((position, segment))
        return [each for place, each in enumerate(old) if place not in shared], fresh

    def _members(self, value: Value | None, segments: _Placed, token: str) -> dict[str, Value]:
        """At least the members of these segments that match `token`."""
        if isinstance(value, Raw):
            if (id(value), 0) not in self._opened:
                self._opened[id(value), 0] = _by_token(nodes.split(value), 0)
            if token == ANY:
                self._spend(len(self._opened[id(value), 0]))
            return self._opened[id(value), 0]
        members: dict[str, Value] = {}
        wanted = mark(token)
        for position, segment in segments:
            assert value is not None
            if not isinstance(segment, Run):
                members[segment.token(position)] = segment.branch
            elif token != ANY and not value.is_object and not _holds(position, segment, token):
                continue
            # The marks of a run that the new version lacks are not at hand, and such a run is opened.
            elif token == ANY or self.document.marks.get(segment.keys, wanted).find(wanted) >= 0:
                if (id(value), position) not in self._opened:
                    self._opened[id(value), position] = _by_token(
                        self.document.open(value, segment), position
                    )
                members.update(self._opened[id(value), position])
        return members

    def _listed(self, value: Value | None, segments: _Placed) -> Iterator[Raw]:
        if isinstance(value, Raw) and (opened := nodes.split(value)):
            self._spend(len(opened.members))
            yield from raws(opened)
        for _, segment in segments:
            assert isinstance(value, Branch)
            if isinstance(segment, Run):
                yield from raws(self.document.open(value, segment))
            else:
                yield self.document.raw(segment.branch)


def _are_like_objects(old: Value | None, new: Value | None) -> bool:
    """As a rule, the new version of an object has the old one's segments, and shares most of them."""
    if not (isinstance(old, Branch) and isinstance(new, Branch)):
        return False
    return old.is_object and new.is_object and len(old.segments) == len(new.segments)


def _holds(first: int, run: Run, token: str) -> bool:
    """Whether a run of an array, which starts at the index `first`, has the index `token`."""
    return [place for place, _ in locate(token, [first, run.count])] == [1]


def _placed(value: Value | None) -> _Placed:
    placed: _Placed = []
    position = 0
    for segment in value.segments if isinstance(value, Branch) else ():
        placed.append((position, segment))
        position += segment.count
    return placed


def _by_token(container: nodes.Object | nodes.Array | None, first: int) -> dict[str, Value]:
    # A container that was only just split holds nothing but Raw.
    if isinstance(container, nodes.Array):
        return {str(position): each for position, each in enumerate(container.members, first)}  # type: ignore[misc]
    return {} if container is None else container.members  # type: ignore[return-value]
