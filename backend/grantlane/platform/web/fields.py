"""Kinds of value that several doors take, each with its limit."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from grantlane.config.model import MAX_INTEGER, NAME_PATTERN

KEY_LENGTH = 200

# Goes into the `Annotated` of a credential or a login, so that the audit log hides it.
SECRET = Meta(extra={"secret": True})

# PostgreSQL's text cannot hold NUL.
Key = Annotated[str, Meta(min_length=1, max_length=KEY_LENGTH, pattern=r"^[^\x00]*$")]
Realm = Annotated[str, Meta(min_length=1, max_length=64, pattern=r"^[^\x00-\x1f]*(?!\n)$")]
Name = Annotated[str, Meta(pattern=NAME_PATTERN)]
Count = Annotated[int, Meta(ge=0, le=MAX_INTEGER)]
Amount = Annotated[int, Meta(ge=-MAX_INTEGER, le=MAX_INTEGER)]
PageSize = Annotated[int, Meta(ge=1, le=10_000)]

# JSON that passes through unparsed.
JsonObject = Annotated[Raw, Meta(extra_json_schema={"type": "object"})]
JsonObjectOrNull = Annotated[Raw, Meta(extra_json_schema={"type": ["object", "null"]})]
NULL = Raw(b"null")
EMPTY = Raw(b"{}")


class Keyed(Struct):
    epoch: Key
    request_id: Key
