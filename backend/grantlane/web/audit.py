"""The audit log: a row for each ops write, in that write's transaction."""

import re
from collections.abc import Mapping

import msgspec
from msgspec import UNSET, Raw, Struct

from grantlane.call import NOBODY, Call
from grantlane.db.query import Query
from grantlane.document.text import shield, unshield
from grantlane.offload import offload
from grantlane.web.door import Door

# An id is the time in microseconds, or the next free number. A sequence would start again in a restored
# database, and its new rows would collide with those of the backups.
# Not VALUES, in which Citus refuses a subquery.
ADD_AUDIT = Query(
    """
    INSERT INTO audit_log (id, at, actor, address, door, target, realm, content)
    SELECT greatest($1, max(id) + 1), $2, $3, $4, $5, $6, $7, $8 FROM audit_log
    ON CONFLICT (id) DO NOTHING
    """,
    writes="audit_log",
)

FIELD_BYTES = 4096
# A door's field that holds a secret or a login must have one of these words in its name.
_SECRET = re.compile(r"(^|_)(password|secret|token|ticket|key|code|device|email|subject|jwt)(_|$)")
_HIDDEN = "(hidden)"
_fields = msgspec.json.Decoder(dict[str, Raw]).decode


async def record(call: Call, door: Door, arguments: Mapping[str, object]) -> None:
    """`arguments` are the handler's, which it has accepted."""
    assert call.db.in_transaction
    upload = arguments.get("upload")
    content = await offload(len(upload) if isinstance(upload, bytes) else 0, lambda: _content(arguments))
    target = (None, None) if call.account == NOBODY else (call.account, call.realm)
    row = (int(call.now.timestamp() * 1e6), call.now, call.actor, call.address, door.name, *target, content)
    while not await call.db.run(ADD_AUDIT, *row):
        pass  # another write took the id, and has committed


def _content(arguments: Mapping[str, object]) -> str:
    """A JSON object of the request's fields. A door has few, so a bound on each bounds the whole."""
    fields: dict[str, object] = {}
    for name, value in arguments.items():
        if isinstance(value, bytes):
            for field, raw in _fields(shield(value)).items():
                text = unshield(raw)
                fields[field] = _size(text) if field == "data" else Raw(text)
        else:
            fields |= msgspec.structs.asdict(value) if isinstance(value, Struct) else {name: value}
    texts = {name: msgspec.json.encode(value) for name, value in _masked(fields).items()}
    return msgspec.json.encode(
        {name: Raw(text) if len(text) <= FIELD_BYTES else _size(text) for name, text in texts.items()}
    ).decode()


def _masked(fields: Mapping[str, object]) -> dict[str, object]:
    return {
        name: _HIDDEN if _SECRET.search(name) else _within(value)
        for name, value in fields.items()
        if value is not None and value is not UNSET
    }


def _within(value: object) -> object:
    """A dict's keys are the game's words, such as a currency called `token`, and so hide nothing."""
    if isinstance(value, Struct):
        return _masked(msgspec.structs.asdict(value))
    if isinstance(value, dict):
        return {name: _within(each) for name, each in value.items()}
    return [_within(each) for each in value] if isinstance(value, list) else value


def _size(text: bytes) -> str:
    return f"({len(text)} bytes)"
