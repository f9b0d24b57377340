"""A save as a file that a player can keep. The JavaScript SDK has the same form, and later releases must read it."""

import json
from typing import Any, Literal, NamedTuple

from grantlane_client._errors import GrantlaneError, failure
from grantlane_client._rules.ack import Ack, ack_from
from grantlane_client._rules.copy import Copy

_FORMAT = 1


class SaveFile(NamedTuple):
    # A save or, if `is_tagged`, the game's own state in tagged form.
    content: Any
    is_tagged: bool = False
    # A file's ack counts only in the realm that wrote it, so that no reward comes twice.
    ack: Ack | None = None


def file_of(copy: Copy, realm: str, ack: Ack, member: Literal["save", "tagged"], content: object) -> str:
    """It is all ASCII, so it survives whichever encoding it is written in."""
    head = {"grantlane": _FORMAT, **_origin(copy, realm), "schema": copy.schema, "ack": ack._asdict()}
    return json.dumps(head | {member: content}, separators=(",", ":"), allow_nan=False)


def read_file(text: str | bytes, copy: Copy, realm: str, schema: int) -> SaveFile:
    file = _parsed(text)
    if not isinstance(file, dict) or type(file.get("grantlane")) is not int:
        return SaveFile(file)
    if type(file.setdefault("schema", 0)) is not int:
        raise GrantlaneError("bad_request", "the save file is damaged: its `schema` is not a number")
    if file["grantlane"] > _FORMAT or file["schema"] > schema:
        raise GrantlaneError("client_outdated", "a newer build made this file; update the game")
    is_own = all(file.get(name) == value for name, value in _origin(copy, realm).items())
    try:
        ack = ack_from(file.get("ack")) if is_own else None
    except ValueError:
        raise GrantlaneError("bad_request", "the save file is damaged: its `ack` is not one") from None
    return SaveFile(file.get("tagged", file.get("save")), "tagged" in file, ack)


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
