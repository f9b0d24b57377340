"""Predicts the bytes that PostgreSQL logs for a save by edits, from the entries that the server's own code makes.

The overheads are sizes of PostgreSQL's WAL records, as `pg_waldump` lists them for Grantlane's statements.
The whole pages that are logged after a checkpoint are left out, since they depend on the traffic.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from math import ceil
from statistics import fmean
from types import SimpleNamespace
from typing import NamedTuple, cast

from grantlane.base.document import edits, frames
from grantlane.base.document.cut import Groups
from grantlane.base.document.model import Document
from grantlane.base.document.upload import cut_text
from grantlane.cli.author.advise.sdk import edits_between
from grantlane.core.facade import entry, folding
from grantlane.core.facade.snapshot import Snapshot
from grantlane.core.facade.stored import Stored
from grantlane.core.save import thinning
from grantlane.platform.call import NOBODY, Call

# Each save updates the realm's row and the watermark, adds the journal's row and its index entry, and commits.
_SAVE = 200 + 75 + 135 + 90 + 40
# At a fold, a part's row is locked and replaced, and gets an index entry.
_PART = 55 + 130 + 80
# A timed copy in history takes two locks, adds a row and its index entry, and pushes an older copy out.
_COPY = 110 + 145 + 90 + 55
# A longer value leaves its row, for chunks that each have a row and an index entry.
_INLINE_BYTES, _CHUNK_BYTES = 8000, 1996
_CHUNK, _CHUNK_DELETED = 70 + 65, 55

# It decides only the share of a history copy.
_BETWEEN_SAVES = timedelta(seconds=30)
# A plan takes nothing from its call but the account, by which folds are spread.
_CALL = cast(Call, SimpleNamespace(account=NOBODY))


class Wal(NamedTuple):
    """Bytes, for the average save after the first."""

    entry: float
    folds: float
    saves_to_a_fold: float

    @property
    def rows(self) -> float:
        return _SAVE + _COPY * (_BETWEEN_SAVES / thinning.SPACING)

    @property
    def total(self) -> float:
        return self.entry + self.folds + self.rows


class _Step(NamedTuple):
    logged: int
    load: int
    is_base: bool
    changed: set[str]


def predict(texts: Sequence[bytes], groups: Groups) -> Wal:
    """From two saves or more. Few traces reach a fold, so its cost is shared among the saves that would fill one."""
    steps, last = [], Snapshot()
    for number, new in enumerate(_snapshots(texts, groups)):
        if number:
            steps.append(_step(last, new, number + 1))
        last = new
    room = folding.FULL - fmean(folding.fresh_load(_CALL, ver) for ver in range(100))
    interval = max(room / fmean(step.load for step in steps) + 0.5, 1)
    base = _logged(len(entry.seal(entry.base(len(texts), last))))
    fold = base * fmean(not step.is_base for step in steps) + _parts(last, steps, ceil(interval))
    return Wal(fmean(step.logged for step in steps), fold / interval, interval)


def _snapshots(texts: Sequence[bytes], groups: Groups) -> Iterator[Snapshot]:
    snapshot = Snapshot()
    for text in texts:
        old = snapshot.document.alone() if snapshot.document else Document.empty()
        sent = edits_between(old.text(), text)
        splices = sent and edits.locate(old, sent)
        inside = sent and splices and edits.apply_inside(old, sent, splices, groups)
        yield (snapshot := snapshot.then(inside or cut_text(text, groups, old)))


def _step(old: Snapshot, new: Snapshot, ver: int) -> _Step:
    changed = entry.changes(old, new)
    plan = folding.plan(_CALL, Stored(snapshot=old), ver, new, changed)
    sealed = plan.delta or entry.seal(entry.base(ver, new))
    load = folding.FULL if plan.folds else plan.load
    return _Step(_logged(len(sealed)), load, plan.delta is None, set(changed.pieces))


def _parts(snapshot: Snapshot, steps: list[_Step], interval: int) -> float:
    """A fold writes again each piece that has changed since the one before."""
    starts = range(0, max(len(steps) - interval, 0) + 1, interval)
    spans = [{name for step in steps[start : start + interval] for name in step.changed} for start in starts]
    total = 0.0
    for name, text in snapshot.pieces().items():
        if share := fmean(name in span for span in spans):
            size = len(frames.compress(text))
            total += share * (_PART + _logged(size) + _CHUNK_DELETED * _chunks(size))
    return total


def _logged(size: int) -> int:
    return size + _CHUNK * _chunks(size)


def _chunks(size: int) -> int:
    return ceil(size / _CHUNK_BYTES) if size > _INLINE_BYTES else 0
