"""A save is an object, so a state that is a string or a list is kept as one member of it."""

from typing import Any

WRAPPER = "$save"


def wrapped(saved: object) -> dict[str, Any] | None:
    """None for what cannot be a save."""
    if isinstance(saved, str | list | tuple):
        return {WRAPPER: saved}
    return saved if isinstance(saved, dict) else None


def unwrapped(save: dict[str, Any]) -> Any:
    return save[WRAPPER] if isinstance(save.get(WRAPPER), str | list) else save
