"""Tell without parsing that a few edits only turned numbers and literals into others, as most edits do.

Each edit drops and inserts nothing but the letters of such values, and the whole word that it leaves is one,
between the punctuation that a value stands between. Outside a string, that is one value for another. Inside a
string it changes a few plain letters, which matters only in a key.
"""

import re
from itertools import accumulate, repeat
from operator import add

_LETTERS = b"0123456789.eE+-truefalsn"
_NOT_SHAPE = bytes(set(range(256)) - set(b'[]{}"\\ \t\n\r'))
_APART = b"\0"
_NOT_SHAPE_OR_APART = _NOT_SHAPE.replace(_APART, b"")
_is_value = re.compile(
    rb"(?<![^:,\[])(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false|null)(?![^,\]}])"
).match
# Looking at one edit takes as long as parsing about this much.
_BYTES_AN_EDIT = 400


def are_few(edits: int, size: int) -> bool:
    """Whether looking at each of these edits is quicker than parsing the text that they leave."""
    return edits * _BYTES_AN_EDIT <= size


def only_values_differ(new: bytes, pieces: list[bytes], changed: bytes) -> bool:
    """`pieces` are `new` as what was kept and what was inserted, by turns. `changed` is all that came or went."""
    if changed.translate(None, _LETTERS):
        return False
    kept_starts = [0, *accumulate(map(len, pieces))][::2]
    up_to_words = map(len, map(bytes.rstrip, pieces[:-1:2], repeat(_LETTERS)))
    # Each word once, however many edits start at it.
    return all(map(_is_value, repeat(new), set(map(add, kept_starts, up_to_words))))


def keeps_shape(changed: bytes, dropped: list[bytes], inserts: list[bytes]) -> bool:
    """Whether a text that still parses has the depth and the white space that it had.

    Letters alone can make an escape swallow a quote, but what then follows never parses.
    """
    if not (shape := changed.translate(None, _NOT_SHAPE)):
        return True
    # Each edit may also put back the brackets, quotes and spaces that it takes out.
    was, now = (_APART.join(side).translate(None, _NOT_SHAPE_OR_APART) for side in (dropped, inserts))
    return was == now and b"\\" not in shape and _APART not in changed
