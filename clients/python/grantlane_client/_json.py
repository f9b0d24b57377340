"""The one spelling of JSON that the client compares, stores and sends."""

import json
from typing import Any

from grantlane_client._errors import GrantlaneError, failure

_ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def encode(value: Any) -> str:
    return _ENCODER.encode(value)


def to_bytes(text: str) -> bytes:
    """A lone surrogate has no UTF-8. It can only be inside a string, where this writes its JSON escape."""
    return text.encode(errors="backslashreplace")


def text_of(state: object, code: str = "bad_request") -> str:
    if not isinstance(state, dict):
        raise GrantlaneError(code, f"a state must be a dict, and this is a {type(state).__name__}")
    try:
        return encode(state)
    except (TypeError, ValueError, RecursionError) as error:
        raise failure(code, "the state is not JSON", error) from error
