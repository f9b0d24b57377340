"""Parsing loses the spelling of numbers and strings, and edits count bytes of the text that the server holds."""

import re
from typing import Any

_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]')


class Stored(dict[str, Any]):
    """The part of an answer that has a save as `data`. `text` is that save as it came."""

    text: str | None = None


def with_source(answer: dict[str, Any], text: str) -> dict[str, Any]:
    """An open has the save as `data`, and a refusal as `current.data`."""
    if isinstance(answer.get("data"), dict):
        stored = Stored(answer)
        stored.text = _member_text(text, "data")
        return stored
    if isinstance(current := answer.get("current"), dict):
        return answer | {"current": with_source(current, _member_text(text, "current") or "")}
    return answer


def _member_text(text: str, key: str) -> str | None:
    depth, last, start = 0, "", None
    for found in _STRING_OR_BRACKET.finditer(text):
        token = found[0]
        if token in ("{", "["):
            if depth == 1 and last == f'"{key}"':
                start = found.start()
            depth += 1
        elif token in ("}", "]"):
            depth -= 1
            if depth == 1 and start is not None:
                return text[start : found.end()]
        last = token
    return None
