"""Proposes `[save.parts]`, and only if the server's own cutting writes less with them."""

from collections.abc import Sequence
from typing import NamedTuple

from grantlane.author.advise import toml
from grantlane.author.advise.shape import Shape
from grantlane.author.terminal import count
from grantlane.document import frames
from grantlane.document.cut import Groups, run_bytes
from grantlane.document.model import Document
from grantlane.document.pointer import ANY
from grantlane.document.upload import cut_upload

_PATHS = 16
# A large object with more changing members than this is left to be cut by size.
_MEMBERS = 6
# Roughly what PostgreSQL logs for a rewritten row besides its data, and what a run adds to the layout,
# which every save rewrites. They only weigh one plan against another.
_ROW_BYTES = 200
_RUN_BYTES = 50
_WORTHWHILE = 0.95


class Cost(NamedTuple):
    """Of the average save after the first."""

    rows: float
    compressed: float
    runs: float

    @property
    def weight(self) -> float:
        return self.compressed + _ROW_BYTES * self.rows + _RUN_BYTES * self.runs

    def __str__(self) -> str:
        return (
            f"{self.compressed:,.0f} compressed bytes in {self.rows:.3g} row{'' if self.rows == 1 else 's'}"
        )


def advise_parts(root: Shape, saves: Sequence[Document]) -> list[str]:
    steps = len(saves) - 1
    if not root.changes:
        why = "these saves are the same" if steps else "one save does not show what changes"
        return toml.comment(f"No [save.parts]: {why}. The server cuts a save by size without them.")
    moving = _moving(root, 2 * run_bytes(root.size))
    moving = sorted(moving, key=lambda each: (-each.changes, -each.size, each.pattern))[:_PATHS]
    hot = [each for each in moving if 2 * each.changes > steps]
    warm = [each for each in moving if 2 * each.changes <= steps]
    plans = [{"hot": hot}, {"hot": hot, "warm": warm}] if warm else [{"hot": hot}]
    costs = [
        _cost(saves, {name: [each.pattern for each in part] for name, part in plan.items()}) for plan in plans
    ]
    cost, plan = min(zip(costs, plans, strict=True), key=lambda each: each[0].weight)
    plain = _cost(saves, {})
    if cost.weight > _WORTHWHILE * plain.weight:
        return toml.comment(
            f"No [save.parts]: cut by size alone, a save here rewrites {plain}, and grouping what changed "
            "gains too little."
        )
    lines = [
        "[save.parts]",
        *toml.comment(f"With these, a save here rewrites {cost}. Without them, {plain}."),
    ]
    for name, part in plan.items():
        remarks = [
            (each.pattern, f"{count(each.size, 'byte')}, changed {each.changes} of {steps}") for each in part
        ]
        lines += toml.path_list(name, remarks)
    return lines


def _moving(parent: Shape, largest: int) -> list[Shape]:
    """The values that changed and fit in a run. A larger one gets parts of its own whatever its group."""
    found: list[Shape] = []
    for shape in parent.children:
        if not shape.changes or shape.pattern[-1] == ANY or not all(shape.found):
            continue
        if shape.size > largest:
            inner = _moving(shape, largest)
            found += inner if len(inner) <= _MEMBERS else []
        elif shape.can_be_written():
            found.append(shape)
    return found


def _cost(saves: Sequence[Document], groups: Groups) -> Cost:
    rows = compressed = runs = 0
    old = Document.empty()
    for number, save in enumerate(saves):
        _, new = cut_upload(b'{"data":%b}' % save.text(), "data", groups, old)
        if number:
            changed = [name for name, part in new.parts().items() if old.parts().get(name) != part]
            rows += len(changed)
            compressed += sum(len(frames.compress(new.part_text(name))) for name in changed)
            runs += len(new.root.runs())
        old = new
    steps = len(saves) - 1
    return Cost(rows / steps, compressed / steps, runs / steps)
