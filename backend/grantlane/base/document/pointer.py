"""JSON Pointers (RFC 6901), as tuples of tokens."""

import re

Path = tuple[str, ...]

# In a path from game.toml, this token stands for every member of an object or array.
ANY = "*"

_BAD_ESCAPE = re.compile("~(?![01])")


def parse(pointer: str) -> Path:
    """Raises ValueError, with the cause, when `pointer` is not a JSON Pointer."""
    if not pointer:
        return ()
    if pointer[0] != "/":
        raise ValueError("a JSON Pointer starts with '/'")
    tokens = pointer[1:].split("/")
    if "~" not in pointer:
        return tuple(tokens)
    if _BAD_ESCAPE.search(pointer):
        raise ValueError("in a JSON Pointer, '~' is written '~0' and '/' is written '~1'")
    return tuple(token.replace("~1", "/").replace("~0", "~") for token in tokens)


def spell(path: Path) -> str:
    return "".join("/" + token.replace("~", "~0").replace("/", "~1") for token in path)


def leads(pattern: Path, path: Path) -> bool:
    """Whether the two agree as far as the shorter goes."""
    for wanted, token in zip(pattern, path, strict=False):  # noqa: SIM110 - a generator costs more than the work
        if wanted != token and wanted != ANY:
            return False
    return True
