"""The place at which a page ended, as a string that a client hands back."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from grantlane.base.errors import Refusal

T = TypeVar("T")

Cursor = Annotated[str, Meta(max_length=4000)]
# PostgreSQL's text cannot hold NUL.
Text = Annotated[str, Meta(pattern=r"^[^\x00]*$")]


def write(place: tuple[object, ...]) -> str:
    return urlsafe_b64encode(msgspec.json.encode(place)).decode().rstrip("=")


def read(cursor: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Refusal("bad_request", "`cursor` must be the `next` of an earlier answer") from None
