"""The edits from one text of a save to the next: triples of bytes to keep, bytes to drop and text to insert.

Both texts are walked once, side by side. Where they differ, either a value was replaced, and the walk goes on
at the next comma of each, or something was inserted or removed, and what follows in one is found further on
in the other. A wrong guess makes the edits longer, and never wrong.
"""

from collections.abc import Iterator

# A triple takes about this many bytes to write, so edits that are no further apart become one.
_GAP = 8
# How far a comma is looked for. It covers any number, and a short key before it.
_FIELD = 48
# A shorter match is no evidence of a shift.
_EVIDENCE = 16
# A replacement that is followed by this many equal bytes is not doubted.
_CERTAIN = 1024
# Past this many steps, a likely replacement is doubted only at every eighth, to save time.
_CAREFUL_STEPS = 128
# How far a shift is looked for at the least, and by how much a step may multiply that.
_REACH = 256
_MOST_REACHES = 1024
# How many ever longer matches are tried, since the first in a repetitive text is often the wrong one.
_TRIES = 4

# The start and end of a change in the old text, and then in the new.
_Span = tuple[int, int, int, int]


def edits_between(old: bytes, new: bytes) -> list[int | str]:
    """Both texts are UTF-8, and every cut falls between characters."""
    edits: list[int | str] = []
    done = 0
    for old_start, old_end, start, end in _changes(old, new):
        while _is_inside_character(old, old_start) or _is_inside_character(new, start):
            old_start, start = old_start - 1, start - 1
        while _is_inside_character(new, end):
            old_end, end = old_end + 1, end + 1
        edits += old_start - done, old_end - old_start, new[start:end].decode()
        done = old_end
    return edits


def _changes(old: bytes, new: bytes) -> Iterator[_Span]:
    i = j = _same_after(old, 0, new, 0)
    old_start, start, steps = i, j, 0
    while i < len(old) or j < len(new):
        steps += 1
        i, j, run = _rejoin(old, i, new, j, j - start, steps)
        back = _same_before(old, i, new, j, min(i - old_start, j - start))
        if back + run > _GAP or (i + run, j + run) == (len(old), len(new)):
            yield old_start, i - back, start, j - back
            old_start, start = i + run, j + run
        i, j = i + run, j + run


def _rejoin(old: bytes, i: int, new: bytes, j: int, lost: int, steps: int) -> tuple[int, int, int]:
    """Where to go on after a difference, and how many bytes agree there. `lost` bytes have had no match."""
    if i == len(old) or j == len(new):
        return len(old), len(new), 0
    # Strides grow while nothing matches, so a text that changed throughout takes few of them.
    stride = lost // 8
    to_i = old.find(b",", i + stride, i + stride + _FIELD)
    to_j = new.find(b",", j + stride, j + stride + _FIELD)
    if to_i < 0 or to_j < 0:
        to_i, to_j = min(i + stride + _EVIDENCE, len(old)), min(j + stride + _EVIDENCE, len(new))
    run = _same_after(old, to_i, new, to_j)
    is_trusted = run >= _EVIDENCE and steps > _CAREFUL_STEPS and steps % 8 > 0
    if is_trusted or run >= _CERTAIN:
        return to_i, to_j, run
    # Every second step looks twice as far, every fourth four times, and so on: far shifts are found, cheaply.
    reach = _REACH * (min(steps & -steps, _MOST_REACHES) + stride)
    least = max(to_i - i, to_j - j) + run + _EVIDENCE
    removed, after_removed = _shift(new, j, old, i, least, reach, lost)
    added, after_added = _shift(old, i, new, j, least, reach, lost)
    if after_removed and (not after_added or after_removed - removed >= after_added - added):
        return i + removed, j, after_removed
    return (i, j + added, after_added) if after_added else (to_i, to_j, run)


def _shift(
    text: bytes, at: int, other: bytes, start: int, least: int, reach: int, lost: int
) -> tuple[int, int]:
    """How far past `start` the other text goes on as this one does at `at`, and for how many bytes."""
    best, found = (0, 0), start
    for _ in range(_TRIES):
        if at + least > len(text):
            break
        found = other.find(text[at : at + least], found + 1, start + reach + least)
        if found < 0:
            break
        run = _same_after(text, at, other, found)
        # What is skipped cannot be matched later, so a long jump needs a long match, or little to lose.
        if found - start <= run * (2 + lost // 32):
            best = found - start, run
        if run >= _CERTAIN:
            break
        least = run + _EVIDENCE
    return best


def _same_after(old: bytes, i: int, new: bytes, j: int) -> int:
    most, same, size = min(len(old) - i, len(new) - j), 0, 64
    while same < most:
        end = min(same + size, most)
        ours, theirs = old[i + same : i + end], new[j + same : j + end]
        if ours != theirs:
            return end - _differing(ours, theirs)
        same, size = end, min(size * 2, 1024)
    return most


def _differing(ours: bytes, theirs: bytes) -> int:
    """The number of bytes from the first that differs to the end."""
    return ((int.from_bytes(ours) ^ int.from_bytes(theirs)).bit_length() + 7) // 8


def _same_before(old: bytes, i: int, new: bytes, j: int, most: int) -> int:
    same = 0
    while same < most and old[i - same - 1] == new[j - same - 1]:
        same += 1
    return same


def _is_inside_character(text: bytes, at: int) -> bool:
    return at < len(text) and text[at] & 0xC0 == 0x80
