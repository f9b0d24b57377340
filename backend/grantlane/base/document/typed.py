"""Decode a client's JSON into a type, where a whole number may be written `3.0`, as Godot writes every one."""

from typing import TypeVar

import msgspec

T = TypeVar("T")


def decode(text: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.ValidationError as error:
        if "got `float`" not in str(error):
            raise
    # The lax mode would also take "3" for a number, so it is only for those who need it.
    return msgspec.json.decode(text, type=shape, strict=False)
