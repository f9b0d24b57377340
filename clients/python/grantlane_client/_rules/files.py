"""A save as a file that a player can keep. The JavaScript SDK has the same form, and later releases must read it."""

import json
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from grantlane_client._errors import GrantlaneError, failure
from grantlane_client._rules.ack import Ack, ack_from
from grantlane_client._rules.copy import Copy, Receipt
from grantlane_client._rules.receipts import MOST_RECEIPTS

_FORMAT = 1
# The server's limit.
_LONGEST_GID = 1000


class SaveFile(NamedTuple):
    # A save or, if `is_tagged`, the game's own state in tagged form.
    content: Any
    is_tagged: bool = False
    # A file's ack counts only in the realm that wrote it, so that no reward comes twice.
    ack: Ack | None = None
    # The receipts behind the ack, by which the server can tell a file from a database that it has lost.
    grants: Sequence[Receipt] = ()


def file_of(copy: Copy, realm: str, ack: Ack, member: Literal["save", "tagged"], content: object) -> str:
    """It is all ASCII, so it survives whichever encoding it is written in."""
    head = {"grantlane": _FORMAT, **_origin(copy, realm), "schema": copy.schema, "ack": ack._asdict()}
    grants = [each for each in copy.receipts if ack.covers(each["seq"])]
    return json.dumps(head | {"grants": grants, member: content}, separators=(",", ":"), allow_nan=False)


def read_file(text: str | bytes, copy: Copy, realm: str, schema: int) -> SaveFile:
    file = _parsed(text)
    if not (isinstance(file, dict) and "grantlane" in file and file.keys() & {"save", "tagged", "schema"}):
        return SaveFile(file)
    # Some tools write every number with a point, which JavaScript cannot even tell.
    head = {name: value for name, value in file.items() if name not in ("save", "tagged")}
    file |= {"schema": 0} | json.loads(json.dumps(head), parse_float=_whole)
    for name in ("grantlane", "schema"):
        if type(file[name]) is not int:
            raise GrantlaneError("bad_request", f"the save file is damaged: its `{name}` is not a number")
    if file["grantlane"] > _FORMAT or file["schema"] > schema:
        raise GrantlaneError("client_outdated", "a newer build made this file; update the game")
    save = SaveFile(file.get("tagged", file.get("save")), "tagged" in file)
    if any(file.get(name) != value for name, value in _origin(copy, realm).items()):
        return save
    try:
        return save._replace(ack=ack_from(file.get("ack")), grants=_receipts_from(file.get("grants", [])))
    except ValueError as error:
        raise GrantlaneError("bad_request", f"the save file is damaged: {error}") from None


def _whole(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _receipts_from(found: Any) -> list[Receipt]:
    if not (isinstance(found, list) and len(found) <= MOST_RECEIPTS and all(map(_is_receipt, found))):
        raise ValueError("its `grants` are no receipts")
    return [Receipt(seq=each["seq"], gid=each["gid"]) for each in found]


def _is_receipt(found: object) -> bool:
    match found:
        case {"seq": int(seq), "gid": str(gid)} if not isinstance(seq, bool):
            return 0 <= seq < 2**53 and 0 < len(gid) <= _LONGEST_GID and "\0" not in gid
    return False


def _origin(copy: Copy, realm: str) -> dict[str, object]:
    return {"account": copy.account, "realm": realm, "generation": copy.generation}


def _parsed(text: str | bytes) -> Any:
    if not isinstance(text, str | bytes | bytearray):
        raise GrantlaneError("bad_request", "a save file must be given as its text or its bytes")
    try:
        # Of bytes, `json` reads the byte order mark itself.
        return json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        # The error's repr would hold the whole file.
        raise failure(
            "bad_request", "this is not a save file, or only part of one", ValueError(str(error))
        ) from None
