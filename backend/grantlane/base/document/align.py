"""Find the runs of the stored save in a whole upload that has the same build."""

from collections.abc import Iterator
from itertools import islice

from grantlane.base.document.cut import Groups
from grantlane.base.document.model import Document
from grantlane.base.document.refit import Refit

# A changed run ends where the text after it begins. That is known by this many bytes, or failing that by fewer.
_LANDMARK_BYTES = (96, 32, 12, 1)
# How far from its old length a run's end is looked for, besides what the whole save grew or shrank by.
_DRIFT_BYTES = 2048
# Each wrong end costs one more parse of the run.
_TRIES = 4


def align(text: bytes, groups: Groups, old: Document) -> Document | None:
    """None if the text between the runs has changed, or a run's end cannot be found."""
    joints, texts = old.spine().joints, old.run_texts()
    if not (texts and text.startswith(joints[0]) and text.endswith(joints[-1])):
        return None
    refit = Refit(old, groups)
    slack = _DRIFT_BYTES + abs(len(text) - old.size)
    start, last = len(joints[0]), len(texts) - 1
    for number, was in enumerate(texts):
        joint, end = joints[number + 1], start + len(was)
        same = text.startswith(was, start) and text.startswith(joint, end)
        if number == last:
            final = len(text) - len(joint)
            if not ((same and end == final) or refit.offer(number, text[start:final])):
                return None
        elif not same:
            ends = _ends(text, joint, texts[number + 1], start, end, min(slack, _DRIFT_BYTES + len(was)))
            for end in islice(ends, _TRIES):
                if refit.offer(number, text[start:end]):
                    break
            else:
                return None
        start = end + len(joint)
    return refit.finish()


def _ends(
    text: bytes, joint: bytes, following: bytes, start: int, expected: int, slack: int
) -> Iterator[int]:
    """Where a run may end: by the longest landmark first, and then by the nearest."""
    tried = set()
    for length in _LANDMARK_BYTES:
        landmark = joint + following[:length]
        before = text.rfind(landmark, max(start + 1, expected - slack), expected + len(landmark))
        # Nothing that is farther ahead than this one is behind need be looked at first.
        near = slack if before < 0 else expected - before
        after = text.find(landmark, expected + 1, expected + near + len(landmark))
        for end in (after, before):
            if end >= 0 and end not in tried:
                tried.add(end)
                yield end
