"""Player tokens: `ACCOUNT.SESSION.SERIES.EXPIRES.SIGNATURE`. They are signed, so checking one reads no table."""

import hmac
from base64 import urlsafe_b64encode
from contextvars import ContextVar
from functools import lru_cache
from hashlib import blake2s
from typing import NamedTuple
from uuid import UUID

from grantlane.base.errors import Refusal
from grantlane.platform.call import Call
from grantlane.settings import LONGEST_TOKEN

_LONGEST_SECONDS = LONGEST_TOKEN.total_seconds() + 3600


class Token(NamedTuple):
    account: UUID
    # Random at each login. A refresh keeps it, so logging out ends every token that came of that login.
    session: int
    # The account's series when the session began. Logging out everywhere starts a later one.
    series: int
    # Unix time.
    expires: int


# What the player of the current request showed. `Admission` sets it.
shown: ContextVar[Token] = ContextVar("token")


def sign(secret: bytes, token: Token) -> str:
    claim = f"{token.account.hex}.{token.session}.{token.series}.{token.expires}".encode()
    return (claim + b"." + _signature(secret, claim)).decode()


def read(call: Call, text: bytes) -> Token:
    token = _signed(call.secret, text)
    left = token.expires - call.now.timestamp()
    if left <= 0:
        raise Refusal("unauthorized", "the token has expired; log in again")
    # Twice, for servers whose clocks differ.
    if left > _LONGEST_SECONDS and left > 2 * 3600 * call.settings.token_hours:
        raise Refusal("unauthorized", "the token was issued by a clock that ran ahead; log in again")
    return token


# A refusal is not cached, so only tokens that this server issued take room: about 500 bytes each.
@lru_cache(maxsize=8192)
def _signed(secret: bytes, text: bytes) -> Token:
    claim, _, signature = text.rpartition(b".")
    if not hmac.compare_digest(signature, _signature(secret, claim)):
        raise Refusal("unauthorized", "the token is not one that this server issued; log in again")
    account, session, series, expires = claim.decode().split(".")
    return Token(UUID(account), int(session), int(series), int(expires))


def _signature(secret: bytes, claim: bytes) -> bytes:
    return urlsafe_b64encode(blake2s(claim, key=secret, person=b"session").digest()).rstrip(b"=")
