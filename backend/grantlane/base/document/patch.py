"""RFC 6902 on a cut save. Untouched values keep their bytes, and supplied ones their spelling."""

import json
import re
import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Raw, Struct

from grantlane.base.document import nodes, numbers, pointer
from grantlane.base.document.crowds import Allowance, TooMany
from grantlane.base.document.cut import MAX_RUNS, Cutter, Groups, cut, hot_run_bytes
from grantlane.base.document.draft import Draft
from grantlane.base.document.model import Document
from grantlane.base.document.nodes import Container, Missing, Node
from grantlane.base.document.pointer import Path
from grantlane.base.document.text import MAX_DEPTH, TooDeep, check_depth, meaning, shield, unshield

MAX_OPERATIONS = 100_000
# A patch may read this many times the size limit. Honest ones read a fraction of the save.
_WORK_FACTOR = 16
# Comparing parses in Python, at this many times the cost of reading.
_TEST_COST = 8
# Shifting this many members along an array costs about as much as reading a byte.
_SHIFTS_PER_BYTE = 16
# Longer paths are not cached, so that a client cannot fill the worker's memory with them.
_USUAL_PATH_LENGTH = 80
_ABSENT = Raw()
_BARE = (dict, list)
_is_plain = re.compile(rf"/[^~\\\x00-\x1f]{{0,{_USUAL_PATH_LENGTH}}}").fullmatch


class BadPatch(ValueError):
    """The patch does not apply. The message names the operation and the cause."""


class PatchTooLarge(ValueError):
    """The patch copies more than the size limit."""


class _Written(Struct, gc=False):
    op: Literal["add", "remove", "replace", "move", "copy", "test"]
    pointer: str = msgspec.field(name="path")
    value: Raw = _ABSENT
    origin: Raw = msgspec.field(default=_ABSENT, name="from")


class Operation(NamedTuple):
    op: str
    path: Path
    value: Raw = _ABSENT
    source: Path = ()


# Nearly all of a game's operations replace a value at a pointer that has no escapes. Those stay as they were
# written, since parsing each would cost more than performing it.
Step = Operation | _Written

_decode = msgspec.json.Decoder(list[_Written]).decode


def _path(spelled: str) -> Path:
    return _bounded(meaning(spelled))


def _bounded(text: str) -> Path:
    """No longer one can name a value, and parsing it would take a string for each of its steps."""
    if text.count("/") > MAX_DEPTH:
        raise ValueError(f"a pointer has at most {MAX_DEPTH} steps")
    return pointer.parse(text)


# All the players of a game change much the same few paths.
_usual_path = lru_cache(maxsize=4096)(_path)


def parse(patch: Raw) -> list[Step]:
    try:
        written = _decode(patch)
    except msgspec.ValidationError as error:
        # The message quotes an unknown `op`, which may be of any length.
        cause = str(error)
        raise BadPatch(cause if len(cause) <= 200 else f"{cause[:100]}...{cause[-100:]}") from None
    except RecursionError:
        raise BadPatch(str(TooDeep())) from None
    if len(written) > MAX_OPERATIONS:
        raise BadPatch(f"a patch has at most {MAX_OPERATIONS} operations; send the whole save instead")
    return [
        each
        if each.op == "replace" and each.value is not _ABSENT and _is_plain(each.pointer)
        else _parsed(each, number)
        for number, each in enumerate(written)
    ]


def _parsed(each: _Written, number: int) -> Operation:
    try:
        source: Path = ()
        if each.op in ("move", "copy"):
            if bytes(each.origin)[:1] != b'"':
                raise ValueError("`from` must be a JSON Pointer")
            source = _bounded(json.loads(unshield(each.origin)))
        elif each.op != "remove" and each.value is _ABSENT:
            raise ValueError("`value` is missing")
        path = (_usual_path if len(each.pointer) <= _USUAL_PATH_LENGTH else _path)(each.pointer)
    except ValueError as error:
        raise BadPatch(f"operation {number}: {error}") from None
    return Operation(each.op, path, each.value, source)


def spelled_out(step: Step) -> Operation:
    return step if isinstance(step, Operation) else _parsed(step, 0)


def rereads(document: Document, operations: Sequence[Step]) -> int:
    """At most how many bytes a patch handles besides the runs that it opens. Each copy can double the save."""
    kinds = [each.op for each in operations]
    copies = min(kinds.count("copy"), 32)
    return document.size * (kinds.count("move") + kinds.count("test") + (1 << copies) - 1)


def apply_own(document: Document, operations: Sequence[Operation], groups: Groups) -> Document:
    """For a patch that the server made, which needs no bound."""
    return apply(document, operations, groups, sys.maxsize) if operations else document


def apply(document: Document, steps: Sequence[Step], groups: Groups, limit: int) -> Document:
    """All or nothing: `document` stays as it is. Raises BadPatch or PatchTooLarge."""
    editor = _Editor(document, limit)
    try:
        for number, step in enumerate(steps):
            try:
                if isinstance(step, _Written):
                    editor.replace(step.pointer, step.value)
                else:
                    editor.perform(step)
            except (LookupError, BadPatch) as error:
                cause = "the path does not exist" if isinstance(error, LookupError) else error
                where = pointer.spell(spelled_out(step).path)[:200]
                raise BadPatch(f"operation {number} ({step.op} {where!a}): {cause}") from None
        return editor.result(groups)
    except (TooDeep, RecursionError):
        raise BadPatch(f"the result is nested more than {MAX_DEPTH} levels deep") from None
    except TooMany as error:
        raise BadPatch(f"{error}; send the whole save instead") from None


class _Editor:
    def __init__(self, document: Document, limit: int) -> None:
        self.document = document
        self.members = Allowance() if limit < sys.maxsize else None
        self.root: Raw | Container = Draft(document, document.root, self.members)
        self.copy_allowance = limit
        self.work_allowance = _WORK_FACTOR * limit
        # The containers that `replace` has reached, by pointer, for as long as nothing can have moved them.
        self.reached: dict[str, Any] = {}

    def replace(self, plain: str, value: Raw) -> None:
        above, _, token = plain.rpartition("/")
        node = self.reached.get(above) or self._reach(above)
        if type(node) is not dict:
            node, token = nodes.slot(node, token)  # type: ignore[assignment]
        if type(node[token]) is not Raw:
            self.reached.clear()
        node[token] = value

    def _reach(self, plain: str) -> Any:
        """Open the container at a pointer."""
        if not plain:
            return self._parent(())
        above, _, token = plain.rpartition("/")
        parent = self.reached.get(above) or self._reach(above)
        members, key = parent.slot(token) if type(parent) is Draft else nodes.slot(parent, token)
        if type(node := members[key]) is Raw:
            self._spend(len(node))
            node = members[key] = nodes.split_bare(node)
            if self.members:
                self.members.spend(len(node if isinstance(node, _BARE) else node.members))
        self.reached[plain] = node
        return node

    def perform(self, operation: Operation) -> None:
        op, path, value, source = operation
        self.reached.clear()
        if op == "test":
            if not self._equal(self._flat(self._get(path)), value):
                raise BadPatch("the value is different")
        elif op == "remove":
            self._remove(path)
        elif op == "replace" and path:
            self._parent(path).replace(path[-1], value)
        elif op == "copy":
            value = self._flat(self._get(source))
            self.copy_allowance -= len(value)
            if self.copy_allowance < 0:
                raise PatchTooLarge
            self._add(path, value)
        elif op != "move":
            self._add(path, value)
        elif source == path:
            self._get(path)
        elif source == path[: len(source)]:
            raise BadPatch("a value cannot move into itself")
        else:
            self._add(path, self._flat(self._remove(source)))

    def result(self, groups: Groups) -> Document:
        if isinstance(self.root, Draft):
            cutter = Cutter(self.document, groups, hot_run_bytes(self.document))
            patched = cutter.finish(self.root.settle(cutter, ()))
            if patched.root.leaves() <= MAX_RUNS:
                return patched
            return cut(shield(patched.text()), groups, self.document)
        text = nodes.encode(self.root)
        if text[0] != ord("{"):
            raise BadPatch("a save must stay a JSON object")
        return cut(text, groups, self.document)

    def _spend(self, work: int) -> None:
        self.work_allowance -= work
        if self.work_allowance < 0:
            raise BadPatch("the patch reads the save too many times over; send the whole save instead")

    def _opened(self, value: Raw) -> Container:
        self._spend(len(value))
        container = nodes.split(value)
        if container is None:
            raise Missing
        if self.members:
            self.members.spend(len(container.members))
        return container

    def _parent(self, path: Path) -> Container:
        if isinstance(self.root, Raw):
            self.root = self._opened(self.root)
        container = self.root
        for token in path[:-1]:
            member = container.get(token)
            if not isinstance(member, Container):
                member = self._opened(member) if isinstance(member, Raw) else nodes.dressed(member)
                container.replace(token, member)
            container = member
        return container

    def _resized(self, path: Path) -> Container:
        """The parent of a member that is about to come or go."""
        container = self._parent(path)
        self._spend(container.behind(path[-1]) // _SHIFTS_PER_BYTE)
        return container

    def _get(self, path: Path) -> Node:
        return self._parent(path).get(path[-1]) if path else self.root

    def _add(self, path: Path, value: Raw) -> None:
        if path:
            self._resized(path).add(path[-1], value)
        else:
            self.root = value

    def _remove(self, path: Path) -> Node:
        if not path:
            raise BadPatch("the whole save cannot be removed")
        return self._resized(path).remove(path[-1])

    def _flat(self, node: Node) -> Raw:
        if isinstance(node, Raw):
            return node
        flat = Raw(nodes.encode(node))
        self._spend(len(flat))
        return flat

    def _equal(self, one: Raw, other: Raw) -> bool:
        if one == other:
            return True
        self._spend(_TEST_COST * (len(one) + len(other)))
        return _comparable(one) == _comparable(other)


def _comparable(value: Raw) -> object:
    """Numbers are exact, and never equal to a boolean."""
    text = unshield(value)
    check_depth(text, 0)
    # Only short numbers fit in a save by the million, and there are few of those to tell apart.
    exact = lru_cache(maxsize=2**14)(_exact)
    return json.loads(text, parse_int=exact, parse_float=exact)


def _exact(text: str) -> object:
    return numbers.parse(text) or (text,)
