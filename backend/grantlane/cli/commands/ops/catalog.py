"""Each command, and the door that it opens. An argument is named for the field that it fills."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Argument = tuple[tuple[str, ...], dict[str, Any]]


@dataclass(frozen=True)
class Command:
    name: str
    # The method, and the path after /api/ops/.
    door: str
    help: str
    arguments: tuple[Argument, ...] = ()
    # The field that makes a repeat safe.
    key: str = ""
    # What it destroys. If it has one, it asks first.
    warning: str = ""
    # Positional arguments that an option can stand in for.
    optional: tuple[str, ...] = ()


def _arg(*names: str, **settings: Any) -> Argument:
    return names, settings


class _Amounts(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, options: argparse.Namespace, text: Any, _: object = None
    ) -> None:
        amounts = getattr(options, self.dest) or {}
        name, _, amount = text.partition("=")
        if name in amounts:
            raise argparse.ArgumentError(self, f"{name!a} is given twice")
        try:
            setattr(options, self.dest, amounts | {name: int(amount)})
        except ValueError:
            raise argparse.ArgumentError(self, "must look like gold=50") from None


def _item(text: str) -> dict[str, str]:
    return {"id": text}


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise argparse.ArgumentTypeError("must be JSON") from None


_ACCOUNT = _arg("account", metavar="ACCOUNT")
_REALM = _arg("--realm", help="default: main")
_PLAYER = (_ACCOUNT, _REALM)
_ANY_ACCOUNT = _arg("account", nargs="?", metavar="ACCOUNT", help="default: every account")
_LIMIT = _arg("--limit", type=int, metavar="N")
_BEFORE = _arg("--before", type=int, metavar="N", help="the last row of the page before")
_UID = _arg("--uid", help="only this item")
_VERSION = _arg("id", type=int, metavar="ID", help="from `history`")
_WHICH = (
    _arg("id", type=int, metavar="ID", help="from `history`; or give --ver or --at in its place"),
    _arg("--ver", type=int, metavar="N", help="from `journal` or `changes`"),
    _arg("--at", metavar="TIME", help="the save that stood then, such as 2030-01-07T12:00:00Z or ...+02:00"),
)
_CURRENCY = _arg("--currency", action=_Amounts, metavar="NAME=AMOUNT", help="repeatable")
_GIFT = (
    _arg(
        "--item", dest="items", action="append", type=_item, metavar="ID", help="from items.csv (repeatable)"
    ),
    _CURRENCY,
    _arg("--extra", type=_json, metavar="JSON", help="the game's own payload"),
    _arg("--expires-in", type=int, metavar="SECONDS"),
)
_BOARD = _arg("board", metavar="BOARD")
_PERIOD = _arg("--period", help="`previous`, or a day such as 2027-01-31; default: the present one")
_ID = "request_id"
_REFUND = (
    _arg("payment_id", metavar="PAYMENT_ID"),
    _arg("--refund-id", metavar="ID", help="the store's id for this refund or dispute"),
)
_REPLACES = "This replaces the save, and the running client must open again."

COMMANDS = (
    Command(
        "find",
        "POST find",
        "find a player",
        (
            _arg("by", choices=("any", "account", "device", "email", "steam", "jwt", "payment", "summary")),
            _arg("value", nargs="?", metavar="VALUE", help="default: read it from standard input"),
        ),
    ),
    Command(
        "timeline", "GET timeline", "what happened, newest first", (*_PLAYER, _UID, _LIMIT, _arg("--cursor"))
    ),
    Command(
        "flags",
        "GET flags",
        "what the server refused or doubted",
        (_ANY_ACCOUNT, _arg("--kind"), _arg("--days", type=int, metavar="N"), _LIMIT),
    ),
    Command(
        "inv",
        "GET inv",
        "items held, on their way and gone",
        (*_PLAYER, _UID, _LIMIT, _arg("--offset", type=int, metavar="N")),
    ),
    Command(
        "ledger", "GET ledger", "every change to a balance", (*_PLAYER, _arg("--currency"), _BEFORE, _LIMIT)
    ),
    Command("parts", "GET parts", "which parts of the save are large", _PLAYER),
    Command("history", "GET history", "the kept versions of a save", _PLAYER),
    Command("journal", "GET journal", "every recent version of a save", (*_PLAYER, _BEFORE, _LIMIT)),
    Command(
        "changes",
        "GET changes",
        "which saves changed one value",
        (
            *_PLAYER,
            _arg("pointer", metavar="POINTER", help="a JSON Pointer, such as /bag/3/level"),
            _arg("--limit", type=int, default=50, metavar="N", help="default: %(default)s"),
            _arg("--cursor"),
        ),
    ),
    Command("version", "GET version", "print one earlier save", (*_PLAYER, *_WHICH), optional=("id",)),
    Command(
        "compare",
        "GET compare",
        "what changed between two versions",
        (
            *_PLAYER,
            _arg("old", type=int, metavar="OLD", help="an id from `history`; or give --old-ver"),
            _arg("new", type=int, nargs="?", metavar="NEW", help="default: the current save"),
            _arg("--old-ver", type=int, metavar="N", help="a version, in place of OLD"),
            _arg("--new-ver", type=int, metavar="N", help="a version, in place of NEW"),
            _LIMIT,
        ),
        optional=("old",),
    ),
    Command(
        "pin",
        "POST pin",
        "keep a version, by default the current save, until it is unpinned",
        (*_PLAYER, *_WHICH, _arg("--note")),
        _ID,
        optional=("id",),
    ),
    Command(
        "unpin",
        "POST unpin",
        "let a version go",
        (*_PLAYER, _VERSION),
        _ID,
        "The version may then be dropped.",
    ),
    Command(
        "rollback",
        "POST rollback",
        "bring back an earlier or refused save",
        (*_PLAYER, *_WHICH),
        _ID,
        _REPLACES,
        optional=("id",),
    ),
    Command(
        "restore",
        "POST restore",
        "replace a save with one from a file",
        (
            *_PLAYER,
            _arg("file", type=Path, metavar="FILE"),
            _arg(
                "--schema",
                type=int,
                metavar="N",
                help="the client's number for this save's shape (default: 0)",
            ),
        ),
        _ID,
        _REPLACES,
    ),
    Command(
        "reset",
        "POST reset",
        "start a realm over",
        _PLAYER,
        _ID,
        "This empties the realm. No rollback brings back its items or its currency.",
    ),
    Command("grant", "POST grants", "give items or currency", (*_PLAYER, *_GIFT), "gid"),
    Command(
        "revoke",
        "POST revoke",
        "take a grant back",
        (
            *_PLAYER,
            _arg("--seq", type=int, metavar="N"),
            _arg("--gid"),
            _arg("--keep-currency", action="store_true"),
        ),
        _ID,
        "This kills the grant's items for good.",
    ),
    Command(
        "redeliver", "POST redeliver", "offer a lost item again", (*_PLAYER, _arg("uid", metavar="UID")), _ID
    ),
    Command(
        "broadcast",
        "POST broadcasts",
        "grant to everybody, once each",
        (_REALM, *_GIFT),
        "gid",
        "This goes to every account, and cannot be called back.",
    ),
    Command(
        "broadcasts",
        "GET broadcasts",
        "how far broadcasts have come",
        (_arg("gid", nargs="?", metavar="GID"),),
    ),
    Command(
        "payment",
        "POST payments",
        "credit a payment that the store has confirmed",
        (*_PLAYER, _arg("payment_id", metavar="PAYMENT_ID"), _CURRENCY),
    ),
    Command(
        "refund",
        "POST refunds",
        "take a payment's currency back",
        (
            *_REFUND,
            _arg("--part", type=int, metavar="N", help="how much was refunded, in any unit (default: all)"),
            _arg("--whole", type=int, metavar="N", help="how much was paid, in the same unit"),
        ),
        warning="This takes the currency back, or will if the payment has yet to be credited.",
    ),
    Command(
        "reverse-refund",
        "POST refunds/reverse",
        "give back what a refund took, as when a dispute is won",
        _REFUND,
        warning="That refund can never take anything again.",
    ),
    Command(
        "return",
        "POST ledger/return",
        "give back one debit, even of premium currency",
        (*_PLAYER, _arg("entry", type=int, metavar="ENTRY", help="from `ledger`")),
    ),
    Command(
        "ban",
        "POST ban",
        "shut an account out",
        (
            _ACCOUNT,
            _arg("reason", metavar="REASON", help="the player is shown this"),
            _arg("--until", metavar="TIME", help="such as 2030-01-07T12:00:00Z (default: for ever)"),
        ),
        warning="The player is shut out.",
    ),
    Command("unban", "POST unban", "lift a ban", (_ACCOUNT,)),
    Command(
        "logout",
        "POST logout",
        "revoke all of an account's tokens",
        (_ACCOUNT,),
        warning="Every device must log in again.",
    ),
    Command(
        "unlink",
        "POST unlink",
        "remove an account's logins of one kind",
        (_ACCOUNT, _arg("kind", metavar="KIND", help="such as email")),
        warning="The player can no longer log in that way.",
    ),
    Command(
        "recovery-code",
        "POST recovery-code",
        "let a player who has lost every login back in",
        (_ACCOUNT,),
        warning="Whoever gets this code has the account, and any earlier code stops working.",
    ),
    Command(
        "reclaim",
        "POST reclaim",
        "end every login and token of a stolen account, and make a recovery code",
        (_ACCOUNT,),
        warning="The new code is then the only way into the account.",
    ),
    Command("export", "GET export", "print all that is stored of an account, as JSON Lines", (_ACCOUNT,)),
    Command(
        "delete",
        "POST delete",
        "delete an account",
        (_ACCOUNT,),
        warning="This deletes the account for good, and the next backup deletes its archives.",
    ),
    Command("boards", "GET boards", "list the leaderboards"),
    Command("board", "GET board", "a page of one leaderboard", (_BOARD, _PERIOD, _LIMIT, _arg("--cursor"))),
    Command("scores", "GET scores", "a player's entries on every board", (_ACCOUNT,)),
    Command(
        "score",
        "POST scores",
        "count a score",
        (*_PLAYER, _BOARD, _arg("score", metavar="SCORE", help="put -- before one such as -1e5")),
        key=_ID,
    ),
    Command(
        "remove-score",
        "POST scores/remove",
        "take a player off a board",
        (_ACCOUNT, _BOARD, _PERIOD),
        key=_ID,
        warning="This deletes the entry.",
    ),
    Command("tiles", "GET tiles", "the tiles, hottest first", (_LIMIT, _arg("--cursor"))),
    Command(
        "freeze-tile",
        "POST tiles/freeze",
        "stop a tile from being taken or heated",
        (
            _arg("tile", type=int, metavar="TILE"),
            _arg("--thaw", dest="frozen", action="store_false", help="undo it"),
        ),
    ),
    Command("pvpq", "GET pvpq", "who is queued, and the last matches"),
    Command("ratings", "GET ratings", "a player's ratings", (_ACCOUNT,)),
    Command(
        "arena", "GET arena", "a player's defence, its hidden rating, and their last fights", (_ACCOUNT,)
    ),
    Command("audit", "GET audit", "who wrote what at the ops routes", (_ANY_ACCOUNT, _BEFORE, _LIMIT)),
    Command("keys", "GET keys", "list the named ops keys"),
    Command(
        "add-key",
        "POST keys",
        "make an ops key, and show it once",
        (_arg("name", metavar="NAME"), _arg("access", choices=("read", "full"))),
    ),
    Command(
        "revoke-key",
        "POST keys/revoke",
        "revoke an ops key",
        (_arg("name", metavar="NAME"),),
        warning="The key stops working at once, and its name cannot be used again.",
    ),
)
