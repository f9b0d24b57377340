"""Check a JWT from the studio's own login service."""

from contextlib import suppress
from typing import Any

import jwt

from grantlane.base.errors import Code, Refusal
from grantlane.platform.call import Call
from grantlane.settings import Jwt

# For a login service whose clock is a little ahead.
_EARLY_SECONDS = 60
_SUBJECT_LENGTH = 256


def subject_of(call: Call, token: str, refusal: Code) -> str:
    service = call.settings.jwt
    if service is None:
        raise Refusal("not_found", "JWT logins are off on this server: GRANTLANE_JWT_KEY is not set")
    try:
        claims = _claims(service, token)
    except jwt.PyJWTError as error:
        raise Refusal(refusal, f"the JWT is not valid: {error}") from None
    subject: str = claims["sub"]
    expires, starts, now = claims["exp"], claims.get("nbf", 0), call.now.timestamp()
    if not (type(expires) in (int, float) and type(starts) in (int, float)):
        raise Refusal(refusal, "the JWT's `exp` and `nbf` must be numbers")
    if not now < expires:
        raise Refusal(refusal, "the JWT has expired")
    if not starts <= now + _EARLY_SECONDS:
        raise Refusal(refusal, "the JWT is not valid yet")
    if not 1 <= len(subject) <= _SUBJECT_LENGTH:
        raise Refusal(refusal, f"the JWT's `sub` must have 1 to {_SUBJECT_LENGTH} characters")
    return subject


def _claims(service: Jwt, token: str) -> dict[str, Any]:
    def by(key: str) -> dict[str, Any]:
        return jwt.decode(
            token,
            key,
            algorithms=[service.algorithm],
            issuer=service.issuer,
            audience=service.audiences or None,
            # PyJWT would check times by the system's clock.
            options={
                "require": ["exp", "sub"],
                "verify_exp": False,
                "verify_nbf": False,
                "verify_iat": False,
            },
        )

    *others, last = service.keys
    for key in others:
        with suppress(jwt.InvalidSignatureError):
            return by(key)
    return by(last)
