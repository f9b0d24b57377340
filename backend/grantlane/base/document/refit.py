"""Make the next version of a save from the new text of some of its runs, reading none of the others.

If each new text is, by itself, one or more members of the kind of container that it sits in, then the whole
is valid JSON. Whatever does not fit that way is left to `cut_text`, which also words the errors.
"""

from array import array
from typing import TypeAlias

import msgspec
from msgspec import Struct

from grantlane.base.document import crowds, nodes
from grantlane.base.document.cut import HEAD_BYTES, MAX_RUNS, Cutter, Groups, hot_run_bytes
from grantlane.base.document.layout import Branch, Child, Run, marks_of, wrap
from grantlane.base.document.model import Document, digest
from grantlane.base.document.pointer import Path
from grantlane.base.document.text import MAX_DEPTH, Malformed, admit, shape_of


class _Offer(Struct, gc=False):
    number: int
    # It has no part if it is to be cut again.
    run: Run
    # None for a run that was not parsed, which has the old one's keys and is not to be cut.
    container: nodes.Object | nodes.Array | None


# By the place of a segment in its branch.
_Offers: TypeAlias = dict[int, "_Offer | _Offers"]


class _KeyRepeats(Exception):
    """A key would be in two segments of one object."""


class Refit:
    def __init__(self, old: Document, groups: Groups) -> None:
        self._old = old
        self._spine, self._runs = old.spine(), old.runs()
        self._cutter = Cutter(old, groups, hot_run_bytes(old))
        self._offers: _Offers = {}
        self._rekeyed = False
        # The new runs by number, for as long as each simply takes the place of an old one.
        self._renewed: dict[int, Run] | None = {}

    def offer(self, number: int, text: bytes, *, same_shape: bool = False) -> bool:
        """Take `text` for the run with this number, unless it cannot stand there as it is.

        With `same_shape`, it is known to have the old text's brackets, quotes and white space.
        """
        if len(text) > self._cutter.largest and crowds.may_be_crowd(text):
            return False
        route, in_object = self._spine.routes[number], self._spine.in_object[number]
        try:
            shielded = admit(wrap(text, in_object))
            container = nodes.split(shielded)
        except (Malformed, msgspec.DecodeError):
            return False
        assert container is not None
        if not container.members or (in_object and len(nodes.encode(container)) != len(shielded)):
            return False  # it is empty, or repeats a key
        if not same_shape:
            depth, spaced = shape_of(text)
            if spaced or len(route) + depth > MAX_DEPTH:
                return False
        run, was = self._cutter.checked_run(text, container), self._runs[number]
        self._rekeyed |= run.keys != was.keys
        is_scalar = run.count == 1 and text[-1] not in b"]}"
        if run.keys == was.keys and (run.size <= self._cutter.largest or is_scalar):
            run.part = was.part
            self._old.texts.keep_open(run, container)
        self._take(route, _Offer(number, run, container))
        return True

    def revalue(self, number: int, text: bytes) -> bool:
        """Take, unparsed, a text that passed `scalars.only_values_differ`. False if it must be offered."""
        was = self._runs[number]
        if was.odd_keys or len(text) > self._cutter.largest:
            return False
        run = Run(was.part, was.count, len(text), digest(text), text[:HEAD_BYTES], was.keys, odd_keys=False)
        self._old.texts.known[run.digest] = text
        self._take(self._spine.routes[number], _Offer(number, run, None))
        return True

    def _take(self, route: tuple[int, ...], offer: _Offer) -> None:
        offers = self._offers
        for place in route[:-1]:
            offers = offers.setdefault(place, {})  # type: ignore[assignment]
        offers[route[-1]] = offer

    def changes_keys(self) -> bool:
        """Then `finish` may have to read other runs too."""
        return self._rekeyed

    def finish(self) -> Document | None:
        old = self._old
        try:
            root = self._branch(old.root, (), self._offers)
        except _KeyRepeats:
            return None
        if self._renewed is None:
            return self._cutter.finish(root) if root.leaves() <= MAX_RUNS else None
        runs, parts = old.runs().copy(), old.parts().copy()
        for number, run in self._renewed.items():
            was, runs[number] = runs[number], run
            shared = parts[run.part]
            parts[run.part] = [run if each is was else each for each in shared] if shared[1:] else [run]
        return Document(root, old.marks, old.texts, runs, parts, self._spine)

    def _branch(self, branch: Branch, path: Path, offers: _Offers) -> Branch:
        segments, size = branch.segments.copy(), branch.size
        rekeyed: list[int] = []
        for place in sorted(offers, reverse=True):
            was, offer = segments[place], offers[place]
            if isinstance(was, Child):
                assert isinstance(offer, dict)
                inner = self._branch(was.branch, (*path, was.token(_first(branch, place))), offer)
                segments[place] = Child(was.key, inner)
                size += inner.size - was.branch.size
                continue
            assert isinstance(offer, _Offer)
            run, container = offer.run, offer.container
            size += run.size - was.size
            if run.part:
                segments[place] = run
                if self._renewed is not None:
                    self._renewed[offer.number] = run
                continue
            assert container is not None
            segments[place : place + 1] = self._cutter.segments(container, path, _first(branch, place))
            self._renewed = None
            if run.keys != was.keys:
                rekeyed.append(place)
        if rekeyed:
            self._refuse_repeats(branch, offers, rekeyed)
        return Branch(branch.is_object, size, segments)

    def _refuse_repeats(self, branch: Branch, offers: _Offers, rekeyed: list[int]) -> None:
        """Only a key that is new to its run can be a repeat, and only the runs with its mark are read."""
        added: set[str] = set()
        for place in rekeyed:
            added.update(self._keys(branch, offers, place) - self._keys(branch, {}, place))
        marks = set(array("H", marks_of(added)))
        found = 0
        for place, segment in enumerate(branch.segments):
            skips = isinstance(segment, Run) and place not in offers
            if not (skips and marks.isdisjoint(array("H", self._old.marks[segment.keys]))):  # type: ignore[union-attr]
                found += len(added & self._keys(branch, offers, place))
        if found > len(added):
            raise _KeyRepeats

    def _keys(self, branch: Branch, offers: _Offers, place: int) -> set[str]:
        segment, offer = branch.segments[place], offers.get(place)
        if isinstance(segment, Child):
            return {segment.token(0)}
        container = (isinstance(offer, _Offer) and offer.container) or self._old.open(branch, segment)
        assert isinstance(container, nodes.Object)
        return set(container.members)


def _first(branch: Branch, place: int) -> int:
    """In an array, the index of a segment's first member."""
    return 0 if branch.is_object else sum([segment.count for segment in branch.segments[:place]])
