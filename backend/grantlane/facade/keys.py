"""The client's own keys, by which a repeated request gets its first answer."""

from typing import TypeVar

import msgspec
from xxhash import xxh3_128_digest

from grantlane.errors import Refusal
from grantlane.facade import queries
from grantlane.facade.lock import Locked

T = TypeVar("T")


def digest_of(*content: object) -> bytes:
    """The order of an object's keys is not content."""
    return xxh3_128_digest(msgspec.json.encode(content, order="deterministic"))


def require_same(first: bytes | None, digest: bytes, key: str) -> None:
    if first != digest:
        raise Refusal("key_reused", f"the key {key!r} was already used for a request with other content")


async def recall(tx: Locked, kind: str, key: str, digest: bytes, shape: type[T]) -> T | None:
    row = await tx.db.one(queries.RECALL_KEY, tx.account, tx.realm, kind, key)
    if row is None:
        return None
    require_same(row["digest"], digest, key)
    return msgspec.json.decode(row["answer"], type=shape)


async def remember(tx: Locked, kind: str, key: str, digest: bytes, answer: object) -> None:
    text = msgspec.json.encode(answer).decode()
    await tx.db.run(queries.REMEMBER_KEY, tx.account, tx.realm, kind, key, digest, text, tx.now)
