"""How a save is cut: a tree whose leaves are runs of members, each kept in a named part.

These structs are stored with every save. A field may be added last, with a default; none may be moved.
"""

import sys
import zlib
from array import array
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

import msgspec
from msgspec import Struct

from grantlane.base.document.pointer import Path
from grantlane.base.document.text import meaning, unshield


class Run(Struct, array_like=True, tag=0, gc=False):
    """Neighbouring members of one object or array. Its text is theirs, with commas and no brackets."""

    part: str
    count: int
    size: int
    digest: int
    # The text's first bytes, to find it again in an upload.
    head: bytes
    # In an object: a digest of this run's keys. A Document holds their marks under it, since they seldom change.
    keys: int = 0
    # Whether one of those keys may hold punctuation, so that some of it could be mistaken for a value.
    odd_keys: bool = True


class Child(Struct, array_like=True, tag=1, gc=False):
    """One member that is itself cut. In an object, `key` is its shielded spelling."""

    key: str | None
    branch: "Branch"

    @property
    def count(self) -> int:
        return 1

    @property
    def prefix(self) -> bytes:
        return b"" if self.key is None else unshield(msgspec.json.encode(self.key)) + b":"

    @property
    def size(self) -> int:
        return len(self.prefix) + self.branch.size

    def token(self, position: int) -> str:
        return str(position) if self.key is None else meaning(self.key)


class Branch(Struct, array_like=True, gc=False):
    is_object: bool
    size: int
    segments: list[Run | Child]

    @classmethod
    def of(cls, is_object: bool, segments: list[Run | Child]) -> "Branch":
        commas = max(len(segments) - 1, 0)
        return cls(is_object, 2 + commas + sum([segment.size for segment in segments]), segments)

    def wrap(self, members: bytes) -> bytes:
        return wrap(members, self.is_object)

    def runs(self) -> list[Run]:
        """Every run at any depth, in the order of the text."""
        found: list[Run] = []
        for segment in self.segments:
            if isinstance(segment, Run):
                found.append(segment)
            else:
                found += segment.branch.runs()
        return found

    def leaves(self) -> int:
        """Runs, and cut containers that are empty: those hold no run, but fill the layout all the same."""
        return sum([1 if isinstance(each, Run) else each.branch.leaves() for each in self.segments]) or 1

    def places(self, path: Path = (), offset: int = 0) -> Iterator[tuple[Run, Path, int]]:
        """Every run, with its container's path and where its text starts in the whole save."""
        position = 0
        offset += 1
        for segment in self.segments:
            if isinstance(segment, Run):
                yield segment, path, offset
            else:
                yield from segment.branch.places(
                    (*path, segment.token(position)), offset + len(segment.prefix)
                )
            position += segment.count
            offset += segment.size + 1


class Spine(NamedTuple):
    """A layout laid flat. Two versions that differ only inside their runs have the same one."""

    # The text before each run, and after the last: brackets, commas and the keys of cut members.
    joints: list[bytes]
    # For each run: the place of its segment in each branch, from the root down, and whether it is an object's.
    routes: list[tuple[int, ...]]
    in_object: list[bool]

    @classmethod
    def of(cls, root: Branch) -> "Spine":
        spine = cls([b""], [], [])
        spine._add(root, ())
        return spine

    def _add(self, branch: Branch, route: tuple[int, ...]) -> None:
        self.joints[-1] += b"{" if branch.is_object else b"["
        for place, segment in enumerate(branch.segments):
            if place:
                self.joints[-1] += b","
            if isinstance(segment, Run):
                self.joints.append(b"")
                self.routes.append((*route, place))
                self.in_object.append(branch.is_object)
            else:
                self.joints[-1] += segment.prefix
                self._add(segment.branch, (*route, place))
        self.joints[-1] += b"}" if branch.is_object else b"]"

    def weave(self, texts: list[bytes]) -> list[bytes]:
        """The pieces of the whole save, given the text of each run."""
        pieces = [b""] * (2 * len(texts) + 1)
        pieces[::2], pieces[1::2] = self.joints, texts
        return pieces


def wrap(members: bytes, in_object: bool) -> bytes:
    return b"".join((b"{", members, b"}") if in_object else (b"[", members, b"]"))


def marks_of(keys: Iterable[str]) -> bytes:
    """The marks of these keys, joined."""
    words = array("I", map(zlib.crc32, map(str.encode, keys, repeat("utf-8"), repeat("surrogatepass"))))
    if sys.byteorder == "little":
        words.byteswap()
    return array("H", words.tobytes())[1::2].tobytes()


def mark(key: str) -> bytes:
    """Two bytes that say which runs may hold a key, without reading them."""
    return (zlib.crc32(key.encode(errors="surrogatepass")) & 0xFFFF).to_bytes(2)
