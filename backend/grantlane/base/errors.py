"""The expected ways in which a request fails. Anything else that is raised is a bug."""

from typing import Literal, NamedTuple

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


class Meaning(NamedTuple):
    status: int
    # For the reference. It names the fields that the answer adds.
    cause: str


MEANINGS: dict[Code, Meaning] = {
    "bad_request": Meaning(
        400,
        "The body or the query is malformed, names an unknown encounter or offer, or asks for one realm "
        "too many. For realms, `limit` is how many an account may have. The answer may name the outermost "
        "`field` at fault, the `rule` that it broke, and that rule's `bound`. The rules are `name`, `pattern`, "
        "`min_length`, `max_length`, `min`, `max`, `integer`, `uuid` and `time`. Ops routes add `future`, "
        "`balance`, and `premium` with its `currency`.",
    ),
    "unauthorized": Meaning(401, "The request has no token, or one that is wrong, expired or revoked."),
    "banned": Meaning(403, "The account is banned. `reason` says why, and `until` says for how long."),
    "forbidden": Meaning(
        403,
        "A proof, a Steam ticket or a JWT is missing or wrong, though the token is still good; or a board takes "
        "no scores from clients. At an ops route, the key may only read, or the route is for the root key alone.",
    ),
    "not_found": Meaning(
        404,
        "There is no such route, or no such thing as the request names: for example an account, a realm, "
        "a version, a grant, an item, a reward, a breeding or a payment. It may name a `field` or a `rule`, as "
        "`bad_request` does.",
    ),
    "method_not_allowed": Meaning(405, "The route takes another method."),
    "stale_epoch": Meaning(
        409,
        "This client no longer holds the realm. `why` gives the cause, and `current` describes the stored"
        " save.",
    ),
    "version_conflict": Meaning(
        409,
        "`base_ver` is not the stored `ver`, and `current` describes the stored save. Or, for a ban, support "
        "has done something to the account since `seen`.",
    ),
    "regression": Meaning(
        409,
        "The `grow_only` value at `path` fell, vanished or stopped being a number. `current` describes "
        "the stored save.",
    ),
    "insufficient_funds": Meaning(
        409, "The request costs `needed` of `currency`, and the player has only `balance`."
    ),
    "client_outdated": Meaning(
        409, "A newer build of the game wrote the stored save. `schema` is that save's schema."
    ),
    "save_rejected": Meaning(
        409,
        "The game's `judge_save` hook refused the save, and `detail` is its note. `current` describes the"
        " stored save.",
    ),
    "item_unavailable": Meaning(
        409,
        "The items in `uids` are dead, or are not in the state that the route needs. When a dead item is to be "
        "redelivered, `reason` says why it died.",
    ),
    "locked": Meaning(409, "The stored save does not meet the `requires` of an offer or a reward."),
    "not_ready": Meaning(
        409,
        "It is too early for a reward, an egg or an attack in the arena. `ready_at` is when to ask again, and "
        "is null for an offline reward.",
    ),
    "already_claimed": Meaning(409, "The reward is paid only once, and has been paid."),
    "sold_out": Meaning(
        409,
        "Too little of the player's stock is left. `left` is how much, and `restocks_at` is when there is"
        " more.",
    ),
    "rule_failed": Meaning(
        409, "A hook in the game's `rules.py` raised an exception or returned something unusable."
    ),
    "login_taken": Meaning(409, "Another account holds the login. `other` describes that account."),
    "tile_unavailable": Meaning(
        409,
        "Some tiles cannot be had. `tiles` lists each as `{tile, why, retry_at}`, where `why` is "
        "`frozen`, `reserved`, `yours`, `not_yours` or `too_soon`. `retry_in` is the seconds to wait, or "
        "null if waiting will not help.",
    ),
    "price_rose": Meaning(409, "The price is above `max_price`. `price` is what it costs now."),
    "penalised": Meaning(409, "The player dodged a ready check, and may queue again in `retry_in` seconds."),
    "match_over": Meaning(409, "A turn, or an action in the arena, came after the end."),
    "no_team": Meaning(409, "The stored save has no unit to fight with."),
    "offer_expired": Meaning(409, "That opponent is no longer on offer."),
    "too_large": Meaning(
        413, "A body or a save is over `limit` bytes. `bytes` is its size, if the server knows it."
    ),
    "bad_patch": Meaning(422, "The edits or the patch do not apply, or there is no save to change."),
    "bad_ack": Meaning(
        422,
        "The ack in the save is malformed, names a grant that is not minted yet, or takes one grant for "
        "another after the database was rewound. For a grant that is not minted, `last_seq` is the number"
        " of the newest one.",
    ),
    "key_reused": Meaning(422, "The request's key was used before, for other content."),
    "rate_limited": Meaning(
        429,
        "There are too many requests or logins, or the account is past its share. Wait for the header "
        "`Retry-After`. If a budget is spent, `budget` names it and `limit` is its size.",
    ),
    "internal": Meaning(500, "The server has a bug."),
    "unavailable": Meaning(
        503,
        "The database is away or busy, the worker is full, or the body came too slowly. Wait for the "
        "header `Retry-After`.",
    ),
}
STATUS = {code: meaning.status for code, meaning in MEANINGS.items()}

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
