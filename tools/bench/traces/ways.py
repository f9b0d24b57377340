"""The ways in which a client can send a trace's saves. Each request's content is worked out once."""

import re
from dataclasses import dataclass
from functools import cached_property

from grantlane.base.document.patch import MAX_OPERATIONS
from tools.bench.json_patch import diff
from tools.bench.players import edits_fields
from tools.bench.traces import spelling
from tools.bench.traces.file import Trace
from tools.bench.traces.padding import Padding

# The group is an escape that jsonb refuses: NUL, or half of a surrogate pair.
_ESCAPE = re.compile(rb"\\ud[89ab]..\\ud[c-f]..|(\\u0000|\\ud[89a-f]..)|\\.", re.IGNORECASE)


@dataclass(frozen=True)
class Content:
    method: str
    # The members of the body that follow its envelope.
    fields: bytes


class Way:
    title = "whole upload"

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._contents: dict[tuple[int | None, int], Content] = {}

    def text(self, index: int) -> bytes:
        """What the client holds at this save of the trace."""
        return self.trace.saves[index]

    def content(self, old: int | None, new: int) -> Content:
        """As in the SDKs, the whole save goes if there is none before it, or if the change is no smaller."""
        if (old, new) not in self._contents:
            change = None if old is None else self._change(old, new)
            if change and len(change) < len(self.text(new)):
                self._contents[old, new] = Content("PATCH", change)
            elif old is None:
                self._contents[old, new] = Content("POST", b'"data":' + self.text(new))
            else:
                self._contents[old, new] = self.content(None, new)
        return self._contents[old, new]

    def _change(self, old: int, new: int) -> bytes | None:
        return None


class Jsonb(Way):
    title = "`jsonb`"

    def text(self, index: int) -> bytes:
        return _ESCAPE.sub(lambda match: rb"\ufffd" if match[1] else match[0], super().text(index))


class Edits(Way):
    title = "edits"

    def _change(self, old: int, new: int) -> bytes | None:
        return edits_fields(self.text(old), self.text(new))


class TenfoldEdits(Edits):
    title = "edits, untouched data tenfold"

    def text(self, index: int) -> bytes:
        return self._padding.around(super().text(index))

    @cached_property
    def _padding(self) -> Padding:
        mean = self.trace.mean_bytes
        return Padding(min(self.trace.saves, key=lambda save: abs(len(save) - mean)))


class JsonPatch(Way):
    title = "JSON Patch"

    def text(self, index: int) -> bytes:
        """A patch cannot say how a key is escaped, so this client escapes all strings in one way."""
        return spelling.write(spelling.parse(super().text(index)))

    def _change(self, old: int, new: int) -> bytes | None:
        operations = diff(spelling.parse(self.trace.saves[old]), spelling.parse(self.trace.saves[new]))
        return b'"patch":' + spelling.write(operations) if len(operations) <= MAX_OPERATIONS else None


WAYS: dict[str, type[Way]] = {"edits": Edits, "whole": Way, "patch": JsonPatch, "tenfold": TenfoldEdits}
