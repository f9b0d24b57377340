"""A grant's `extra`, when it comes with a request."""

import msgspec
from msgspec import Raw

from grantlane.base.document.text import Malformed, admit, check_depth, compact, unshield
from grantlane.base.errors import Refusal
from grantlane.config import bounds
from grantlane.platform.web.fields import NULL


def read_extra(given: Raw) -> bytes:
    if given == NULL:
        return b"{}"
    try:
        text = unshield(compact(admit(bytes(given))))
        check_depth(text, 0)
    except Malformed as error:
        raise Refusal("bad_request", f"in `extra`: {error}", field="extra") from None
    if not text.startswith(b"{") or len(text) > bounds.EXTRA_BYTES:
        detail = f"`extra` must be a JSON object of at most {bounds.EXTRA_BYTES} bytes"
        raise Refusal("bad_request", detail, field="extra")
    return text


def content_of(extra: bytes) -> object:
    """For a digest, in which the order of keys does not count."""
    try:
        return msgspec.json.decode(extra)
    except msgspec.DecodeError as error:
        raise Refusal("bad_request", f"in `extra`: {error}", field="extra") from None
