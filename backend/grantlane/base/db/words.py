"""Text as a search compares it: words, without case or accents.

PostgreSQL would need an extension for the accents, and its case depends on the database's locale.
"""

import unicodedata

# A word of a `tsvector` has at most 2 KB.
_WORD_LENGTH = 100
# Letters that Unicode does not take apart, and apostrophes, which do not end a word.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'\u2019\ufe0f", "")
)


def words_of(text: str) -> list[str]:
    """Stored names depend on this. The only ASCII in a word is letters and digits."""
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
    kept = (each if _is_of_word(each) else " " for each in apart if not unicodedata.combining(each))
    return [word[:_WORD_LENGTH] for word in "".join(kept).split()]


def _is_of_word(character: str) -> bool:
    return character.isalnum() if character.isascii() else unicodedata.category(character)[0] in "LMNS"
