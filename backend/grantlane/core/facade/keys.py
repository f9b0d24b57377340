"""The client's own keys, by which a repeated request gets its first answer."""

from typing import TypeVar

import msgspec
from xxhash import xxh3_128_digest

from grantlane.base.db.query import Bound, Query
from grantlane.base.errors import Refusal
from grantlane.core.facade.lock import Locked

T = TypeVar("T")

FIRST_ANSWER = Query(
    "SELECT digest, answer FROM request_keys WHERE account_id = $1 AND realm = $2 AND kind = $3 AND key = $4"
)
REMEMBER = Query.insert("request_keys", "account_id, realm, kind, key, digest, answer, at")


def digest_of(*content: object) -> bytes:
    """The order of an object's keys is not content."""
    return xxh3_128_digest(msgspec.json.encode(content, order="deterministic"))


def require_same(first: bytes | None, digest: bytes, key: str) -> None:
    if first != digest:
        raise Refusal("key_reused", f"the key {key!r} was already used for a request with other content")


def first_answer_read(tx: Locked, kind: str, key: str) -> Bound:
    return FIRST_ANSWER.bind(tx.account, tx.realm, kind, key)


async def first_answer(tx: Locked, kind: str, key: str, digest: bytes, shape: type[T]) -> T | None:
    row = await tx.db.read(first_answer_read(tx, kind, key))
    if row is None:
        return None
    require_same(row["digest"], digest, key)
    return msgspec.json.decode(row["answer"], type=shape)


async def remember(tx: Locked, kind: str, key: str, digest: bytes, answer: object) -> None:
    text = msgspec.json.encode(answer).decode()
    tx.db.queue(
        REMEMBER.bind(
            account_id=tx.account, realm=tx.realm, kind=kind, key=key, digest=digest, answer=text, at=tx.now
        )
    )
