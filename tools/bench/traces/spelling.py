"""Parse and write JSON so that each number keeps its spelling. Python would write `1e-7` as `1e-07`."""

import json
import re
from typing import Any

# A number that Python would respell is held as a string behind these noncharacters.
_MARK = "\ufdd0\ufdef"
_MARKED = re.compile(f'"{_MARK}([^"]*)"')
_SHORT_INTEGER = 20


def parse(text: bytes) -> Any:
    return json.loads(text, parse_float=_float, parse_int=_integer)


def write(value: object) -> bytes:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    # A lone surrogate has no UTF-8, and this writes its JSON escape.
    return _MARKED.sub(r"\1", text).encode(errors="backslashreplace")


def _float(spelled: str) -> float | str:
    return number if repr(number := float(spelled)) == spelled else _MARK + spelled


def _integer(spelled: str) -> int | str:
    return int(spelled) if len(spelled) <= _SHORT_INTEGER and spelled != "-0" else _MARK + spelled
