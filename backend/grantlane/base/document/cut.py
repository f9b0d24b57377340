"""Cut text into runs and give each run a part: by the game's groups first, then by size."""

import json
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate, count, groupby
from typing import NamedTuple

from msgspec import Raw

from grantlane.base.document import crowds, nodes
from grantlane.base.document.layout import Branch, Child, Run, marks_of
from grantlane.base.document.model import Document, digest
from grantlane.base.document.pointer import ANY, Path, leads
from grantlane.base.document.text import check_depth, unshield

Groups = Mapping[str, Sequence[Path]]

# A run of this size compresses to a row that fits in a PostgreSQL page several times over.
RUN_BYTES = 8192
# Past this many, runs grow instead of multiplying: the layout is read and written at every save.
USUAL_RUNS = 64
# A layout that patches or wildcards have splintered past this is cut afresh.
MAX_RUNS = 512
# Each level down parses the text again, so a value nested deeper than this stays whole.
MAX_DESCENT = 12
HEAD_BYTES = 16
# The key of a member that is cut goes into the layout, so one with a longer key stays whole.
MAX_KEY_LENGTH = 1024
# A stretch with more members than this is one run, whatever the groups say, so that none is handled in Python.
_DENSE_MEMBERS = 5000


class _Keys(NamedTuple):
    digest: int
    marks: bytes
    is_odd: bool


# By the hash of a run's keys, which seldom change and are much the same for every player.
_known_keys: dict[int, _Keys] = {}
_KNOWN_KEYS = 2000
_USUAL_KEYS = 2000
_has_punctuation = re.compile(r"[:,\[]").search


def _keys(keys: tuple[str, ...]) -> _Keys:
    if (found := _known_keys.get(known := hash(keys))) is None:
        is_odd = bool(_has_punctuation("".join(keys)))
        found = _Keys(digest(json.dumps(keys).encode()), marks_of(keys), is_odd)
        if len(_known_keys) >= _KNOWN_KEYS:
            _known_keys.clear()
        if len(keys) <= _USUAL_KEYS:
            _known_keys[known] = found
    return found


def run_bytes(save_bytes: int) -> int:
    return max(RUN_BYTES, save_bytes // USUAL_RUNS)


def hot_run_bytes(document: Document) -> int:
    """What changes is cut finer, while the layout has room, so that cold data does not make it dearer to read."""
    usual = run_bytes(document.size)
    return max(RUN_BYTES, usual // 4) if len(document.runs()) < 3 * USUAL_RUNS else usual


class Cutter:
    """Builds the segments of one new version of `old`. Call `finish` with the root that they make."""

    def __init__(self, old: Document, groups: Groups, target: int) -> None:
        self.old = old
        self.marks = dict(old.marks)
        self.patterns = [(name, path) for name, paths in groups.items() for path in paths]
        self.target = target
        # Twice the target, so that a run near it is not split and joined by turns.
        self.largest = 2 * self.target
        # New runs that wait for a part, each with the group that it falls under.
        self.unnamed: list[tuple[Run, str]] = []

    def whole(self, text: bytes) -> Branch:
        """A root that is one run."""
        container = nodes.split(text)
        assert isinstance(container, nodes.Object)
        run = self.run(text, container, 1)
        self.unnamed.append((run, ""))
        return Branch.of(True, [run])

    def branch(self, text: bytes, path: Path) -> Branch | None:
        """None for a scalar, and for an object that repeats a key: cutting that would drop one."""
        if text[0] in b"[{" and crowds.may_be_crowd(text):
            return self._crowded_branch(text, path)
        container = nodes.split_any(text)
        if container is None:
            return None
        is_object = isinstance(container, nodes.Object)
        if is_object and len(nodes.encode(container)) != len(text):
            return None
        return Branch.of(is_object, self.segments(container, path, 0))

    def _crowded_branch(self, text: bytes, path: Path) -> Branch | None:
        is_object = text[0] == ord("{")
        segments: list[Run | Child] = []
        keys: set[int] = set()
        count = 0
        for stretch in crowds.stretches(text, max(self.target, run_bytes(len(text)))):
            container = nodes.split_stretch(text, stretch)
            members, size = len(container.members), stretch.end - stretch.start + 2
            if is_object:
                keys.update(map(hash, container.members))
                if len(keys) < count + members or (
                    not stretch.value and len(nodes.encode(container)) != size
                ):
                    return None
            if members > _DENSE_MEMBERS:
                run = self.run(text[stretch.start - 1 : stretch.end + 1], container, len(path) + 1)
                self.unnamed.append((run, self.group((*path, ANY))))
                segments.append(run)
            else:
                segments += self.segments(container, path, count)
            count += members
        return Branch.of(is_object, segments)

    def must_cut(self, path: Path) -> set[str]:
        """The members of the container at `path` that are cut however small they are."""
        depth = len(path)
        return {each[depth] for _, each in self.patterns if len(each) > depth + 1 and leads(each, path)}

    def group(self, path: Path) -> str:
        """The group with the longest path that holds `path`."""
        found = [
            (len(each), name) for name, each in self.patterns if len(each) <= len(path) and leads(each, path)
        ]
        return max(found)[1] if found else ""

    def segments(self, container: nodes.Object | nodes.Array, path: Path, first: int) -> list[Run | Child]:
        """Cut members, all `Raw`, of the container at `path`. In an array, they start at index `first`."""
        values = raws(container)
        keys = list(container.members) if isinstance(container, nodes.Object) else None
        sizes = list(map(len, values))

        def token(position: int) -> str:
            return str(first + position) if keys is None else keys[position]

        children: dict[int, Child] = {}
        if len(path) < MAX_DESCENT:
            forced = self.must_cut(path)
            every = ANY in forced and len(values) <= USUAL_RUNS
            for position, size in enumerate(sizes):
                wanted = size > self.largest or every or (forced and token(position) in forced)
                if not wanted:
                    continue
                key = spelled_key(container, token(position))
                if key is not None and len(key) > MAX_KEY_LENGTH:
                    continue
                if branch := self.branch(bytes(values[position]), (*path, token(position))):
                    children[position] = Child(key, branch)

        depth = len(path)
        named = {each[depth] for _, each in self.patterns if len(each) == depth + 1 and leads(each, path)}
        inherited = self.group((*path, ANY))

        def kind(position: int) -> str | int:
            if position in children:
                return position
            return self.group((*path, token(position))) if token(position) in named else inherited

        if keys is not None:
            sizes = [size + len(key) + 3 for size, key in zip(sizes, keys, strict=True)]
        stretches: list[tuple[str | int, int]] = [(inherited, len(values))] if values else []
        if children or named:
            stretches = [(key, len(list(same))) for key, same in groupby(map(kind, range(len(values))))]

        segments: list[Run | Child] = []
        start = 0
        for group, length in stretches:
            if isinstance(group, int):
                segments.append(children[group])
            else:
                ends = self._ends(sizes[start : start + length])
                for low, high in zip([0, *ends], ends, strict=False):
                    piece = section(container, keys, start + low, start + high)
                    run = self.run(nodes.encode(piece), piece, depth + 1)
                    segments.append(run)
                    # A large value in a group gets parts of its own, so that it does not drag the rest along.
                    if group and len(ends) == 1 and not self._inside_group(path):
                        run.part = group
                    else:
                        self.unnamed.append((run, group))
            start += length
        return segments

    def _inside_group(self, path: Path) -> bool:
        return bool(path) and bool(self.group(path))

    def _ends(self, sizes: list[int]) -> list[int]:
        totals = list(accumulate(size + 1 for size in sizes))
        ends: list[int] = []
        done = 0
        while totals[-1] - done > self.largest:
            ends.append(bisect_left(totals, done + self.target) + 1)
            done = totals[ends[-1] - 1]
        return ends if done == totals[-1] else [*ends, len(sizes)]

    def run(self, shielded: bytes, container: nodes.Object | nodes.Array, depth: int) -> Run:
        """A run, in no part yet, of all of `container`. Its members sit inside `depth` containers."""
        text = unshield(shielded[1:-1])
        check_depth(text, depth)
        return self.checked_run(text, container)

    def checked_run(self, text: bytes, container: nodes.Object | nodes.Array) -> Run:
        run = Run("", len(container.members), len(text), digest(text), text[:HEAD_BYTES], odd_keys=False)
        self.old.texts.known[run.digest] = text
        if isinstance(container, nodes.Object):
            run.keys, marks, run.odd_keys = _keys(tuple(container.members))
            self.marks[run.keys] = marks
        return run

    def finish(self, root: Branch) -> Document:
        runs = root.runs()
        if self.unnamed:
            self._name({run.part for run in runs})
        marks = {run.keys: self.marks[run.keys] for run in runs if run.keys}
        return Document(root, marks, self.old.texts, runs)

    def _name(self, taken: set[str]) -> None:
        """Hand on the parts that fell free: text that keeps its part is stored as a small delta, or not at all."""
        free = {run.part: run for run in self.old.runs() if "~" in run.part and run.part not in taken}
        taken = taken | set(free)
        for trait in ("digest", "head", None):
            if not free:
                break
            by_trait: dict[tuple[str, object], list[str]] = {}
            for name, run in reversed(free.items()):
                by_trait.setdefault((name.partition("~")[0], trait and getattr(run, trait)), []).append(name)
            for run, group in self.unnamed:
                if not run.part and (names := by_trait.get((group, trait and getattr(run, trait)))):
                    run.part = names.pop()
                    del free[run.part]
        numbers = count(1)
        for run, group in self.unnamed:
            while not run.part:
                name = f"{group}~{next(numbers)}"
                run.part = "" if name in taken else name


def cut(text: bytes, groups: Groups, old: Document) -> Document:
    """Cut a whole save, shielded and compact, taking nothing from `old` but the names of its parts."""
    cutter = Cutter(old, groups, run_bytes(len(text)))
    document = cutter.finish(cutter.branch(text, ()) or cutter.whole(text))
    return cut(text, {}, old) if groups and document.root.leaves() > MAX_RUNS else document


def uncut(text: bytes) -> Document:
    """A save, shielded and compact, that is only to be looked into or copied. Cutting it would take far longer."""
    cutter = Cutter(Document.empty(), {}, len(text))
    return cutter.finish(cutter.whole(text))


def raws(container: nodes.Object | nodes.Array) -> list[Raw]:
    members = container.members.values() if isinstance(container, nodes.Object) else container.members
    return [each if isinstance(each, Raw) else Raw(nodes.encode(each)) for each in members]


def section(
    container: nodes.Object | nodes.Array, keys: list[str] | None, start: int, end: int
) -> nodes.Object | nodes.Array:
    if isinstance(container, nodes.Array):
        return nodes.Array(container.members[start:end])
    assert keys is not None
    return nodes.Object({key: container.members[key] for key in keys[start:end]}, container.spellings)


def spelled_key(container: nodes.Object | nodes.Array, token: str) -> str | None:
    return container.spellings.get(token, token) if isinstance(container, nodes.Object) else None
