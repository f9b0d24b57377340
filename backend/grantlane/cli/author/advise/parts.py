"""Says what a save writes, and proposes `[save.parts]` only if it writes clearly less with them."""

from collections.abc import Sequence

from grantlane.base.document.cut import run_bytes
from grantlane.base.document.model import Document
from grantlane.base.document.pointer import ANY
from grantlane.cli.author.advise import toml
from grantlane.cli.author.advise.shape import Shape
from grantlane.cli.author.advise.wal import Wal, predict
from grantlane.config.wording import count

_PATHS = 16
# A large object with more changing members than this is left to be cut by size.
_MEMBERS = 6
# A smaller gain is within what the prediction may be off by.
_WORTHWHILE = 0.8


def advise_parts(root: Shape, saves: Sequence[Document]) -> list[str]:
    steps = len(saves) - 1
    if not root.changes:
        why = "these saves are the same" if steps else "one save does not show what changes"
        return toml.comment(f"No [save.parts]: {why}. The server cuts a save by size without them.")
    texts = [save.text() for save in saves]
    plain = predict(texts, {})
    priced = [
        (predict(texts, {name: [each.pattern for each in part] for name, part in plan.items()}).total, plan)
        for plan in _plans(root, steps)
    ]
    total, plan = min(priced, key=lambda each: each[0], default=(plain.total, {}))
    if total > _WORTHWHILE * plain.total:
        return [*_told(plain), *toml.comment("No [save.parts]: grouping what changed gains too little.")]
    lines = [
        *_told(plain),
        "[save.parts]",
        *toml.comment(f"With these, it writes about {_about(total)} bytes."),
    ]
    for name, part in plan.items():
        remarks = [
            (each.pattern, f"{count(each.size, 'byte')}, changed {each.changes} of {steps}") for each in part
        ]
        lines += toml.path_list(name, remarks)
    return lines


def _told(wal: Wal) -> list[str]:
    return toml.comment(
        f"A save here writes about {_about(wal.total)} bytes to PostgreSQL's log: {_about(wal.entry)} for what "
        f"changed, {_about(wal.rows)} for its rows, and {_about(wal.folds)} as its share of a fold every "
        f"{count(round(wal.saves_to_a_fold), 'save')}."
    )


def _about(size: float) -> str:
    return f"{round(size, -1):,.0f}"


def _plans(root: Shape, steps: int) -> list[dict[str, list[Shape]]]:
    moving = _moving(root, 2 * run_bytes(root.size))
    moving = sorted(moving, key=lambda each: (-each.changes, -each.size, each.pattern))[:_PATHS]
    hot = [each for each in moving if 2 * each.changes > steps]
    warm = [each for each in moving if 2 * each.changes <= steps]
    return [{"hot": hot}] * bool(hot) + [{"hot": hot, "warm": warm}] * bool(warm)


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
