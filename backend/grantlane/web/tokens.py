"""Player tokens: `ACCOUNT.ISSUED.SIGNATURE`. They are signed, so checking one reads no table."""

import hmac
from base64 import urlsafe_b64encode
from datetime import datetime
from hashlib import blake2s
from uuid import UUID

from grantlane.errors import Refusal


def issue(secret: bytes, account: UUID, now: datetime) -> str:
    claim = f"{account.hex}.{int(now.timestamp())}".encode()
    return (claim + b"." + _signature(secret, claim)).decode()


def account_of(secret: bytes, token: bytes) -> UUID:
    claim, _, signature = token.rpartition(b".")
    if not hmac.compare_digest(signature, _signature(secret, claim)):
        raise Refusal("unauthorized", "the token is not one that this server issued; log in again")
    return UUID(claim.partition(b".")[0].decode())


def _signature(secret: bytes, claim: bytes) -> bytes:
    return urlsafe_b64encode(blake2s(claim, key=secret, person=b"token").digest()).rstrip(b"=")
