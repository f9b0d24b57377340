"""A `write_id` also names the last save of each other device that it builds on, as the JavaScript SDK's do.

The server remembers only the newest id. A device that never heard whether its last save landed, and finds it
named there, knows that nothing of it is missing. The form is WRITER-NONCE, joined by dots, newest first.
"""

import re
import secrets

# Eight links of 21 characters fit in a key's 200.
_MOST_LINKS = 8
_LINK = re.compile(r"[0-9a-f]{8}-[0-9a-f]{12}")


def new_writer() -> str:
    return secrets.token_hex(4)


def links_of(write_id: str | None) -> list[str]:
    return [link for link in (write_id or "").split(".") if _LINK.fullmatch(link)]


def new_write_id(writer: str, lineage: list[str]) -> str:
    others = [link for link in lineage if not link.startswith(writer)]
    return ".".join([f"{writer}-{secrets.token_hex(6)}", *others][:_MOST_LINKS])


def builds_on(stored_id: str | None, own_id: str) -> bool:
    return links_of(own_id)[0] in links_of(stored_id)


def is_written_by(stored_id: str | None, writer: str) -> bool:
    return any(link.startswith(f"{writer}-") for link in links_of(stored_id)[:1])
