"""From an entry's text to a player's save."""

import re
from typing import NamedTuple

import msgspec
from msgspec import Struct

from grantlane.base.document import typed
from grantlane.base.document.text import Malformed, admit, compact, unshield
from grantlane.base.document.upload import take_field
from grantlane.ops.importer.sources import Entry
from grantlane.platform.call import DEFAULT_REALM
from grantlane.platform.web.fields import Count, Realm

_ID_LENGTH = 256
_STEAM_ID = re.compile("[1-9][0-9]{16}")


class BadRow(Exception):
    pass


class Row(NamedTuple):
    id: str
    realm: str
    schema: int
    # Compact, and otherwise as it was written.
    data: bytes


class _Fields(Struct, forbid_unknown_fields=True):
    # No float, since one may have lost digits.
    id: str | int
    realm: Realm | None = None
    schema: Count | None = None


def read_row(entry: Entry, login: str) -> Row:
    """Raises BadRow, whose message never quotes the id: a device id is as good as a password."""
    if entry.fault:
        raise BadRow(entry.fault)
    if not entry.text.strip():
        raise BadRow("is empty")
    try:
        data = compact(admit(entry.text))
        if not data.startswith(b"{"):
            raise BadRow("must be a JSON object")
        if entry.named is None:
            rest, raw = take_field(data, "data")
            fields, data = typed.decode(rest, _Fields), bytes(raw)
        else:
            fields = _Fields(entry.named)
            if _is_a_row(data, entry.named):
                raise BadRow("holds `id` and `data`, not a save alone; import such rows as JSON Lines")
    except (Malformed, msgspec.DecodeError) as error:
        raise BadRow(str(error)) from None
    if not data.startswith(b"{"):
        hint = ", not a string that holds one" if data.startswith(b'"') else ""
        raise BadRow(f"`data` must be a JSON object{hint}")
    player = _checked(str(fields.id), login)
    return Row(player, fields.realm or DEFAULT_REALM, fields.schema or 0, unshield(data))


def _is_a_row(text: bytes, named: str) -> bool:
    """Taken for a save it would be one that the game cannot read, and no later import replaces a save."""
    try:
        rest, data = take_field(text, "data")
        return str(typed.decode(rest, _Fields).id) == named and bytes(data).startswith(b"{")
    except (Malformed, msgspec.DecodeError):
        return False


def _checked(player: str, login: str) -> str:
    if not 1 <= len(player) <= _ID_LENGTH:
        raise BadRow(f"the id must have 1 to {_ID_LENGTH} characters")
    if player != player.strip() or not player.isprintable():
        raise BadRow("the id has a space at one end, or a character that cannot be seen")
    if login == "steam" and not _STEAM_ID.fullmatch(player):
        raise BadRow("the id must be a SteamID64, which has 17 digits")
    return player
