"""The expected ways in which a request fails. Anything else that is raised is a bug."""

from typing import Literal

Code = Literal[
    "bad_request",
    "unauthorized",
    "banned",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "stale_epoch",
    "version_conflict",
    "regression",
    "insufficient_funds",
    "client_outdated",
    "save_rejected",
    "item_unavailable",
    "locked",
    "not_ready",
    "already_claimed",
    "sold_out",
    "rule_failed",
    "login_taken",
    "tile_unavailable",
    "price_rose",
    "penalised",
    "match_over",
    "no_team",
    "offer_expired",
    "too_large",
    "bad_patch",
    "bad_ack",
    "key_reused",
    "rate_limited",
    "internal",
    "unavailable",
]

STATUS: dict[Code, int] = {
    "bad_request": 400,
    "unauthorized": 401,
    "banned": 403,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "stale_epoch": 409,
    "version_conflict": 409,
    "regression": 409,
    "insufficient_funds": 409,
    "client_outdated": 409,
    "save_rejected": 409,
    "item_unavailable": 409,
    "locked": 409,
    "not_ready": 409,
    "already_claimed": 409,
    "sold_out": 409,
    "rule_failed": 409,
    "login_taken": 409,
    "tile_unavailable": 409,
    "price_rose": 409,
    "penalised": 409,
    "match_over": 409,
    "no_team": 409,
    "offer_expired": 409,
    "too_large": 413,
    "bad_patch": 422,
    "bad_ack": 422,
    "key_reused": 422,
    "rate_limited": 429,
    "internal": 500,
    "unavailable": 503,
}

_DETAIL_LENGTH = 500


class Refusal(Exception):
    """`detail` and `fields` reach the client, so they never hold a secret or an internal cause."""

    def __init__(self, code: Code, detail: str, *, retry_after: int | None = None, **fields: object) -> None:
        self.code = code
        self.detail = printable(detail)
        self.retry_after = retry_after
        self.fields = fields
        super().__init__(self.detail)


def printable(text: str) -> str:
    """A message that quotes a client, cut short and without what JSON encoders or PostgreSQL refuse."""
    return text[:_DETAIL_LENGTH].encode(errors="backslashreplace").decode().replace("\0", "\\u0000")
