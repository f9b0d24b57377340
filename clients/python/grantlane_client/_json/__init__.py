"""The one spelling of JSON that the client compares, stores and sends."""

import json
from typing import Any

_ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def encode(value: Any) -> str:
    return _ENCODER.encode(value)


def to_bytes(text: str) -> bytes:
    """A lone surrogate has no UTF-8. It can only be inside a string, where this writes its JSON escape."""
    return text.encode(errors="backslashreplace")
