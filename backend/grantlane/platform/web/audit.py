"""The audit log: a row for each ops write, in that write's transaction."""

from collections.abc import Mapping
from functools import cache
from typing import get_args

import msgspec
from msgspec import UNSET, Raw, Struct

from grantlane.base.db.query import Query
from grantlane.base.document.text import shield, unshield
from grantlane.base.errors import Refusal
from grantlane.base.offload import offload
from grantlane.platform.call import NOBODY, Call
from grantlane.platform.web.door import Door
from grantlane.platform.web.fields import SECRET

# An id is the time in microseconds, or the next free number. A sequence would start again in a restored
# database, and its new rows would collide with those of the backups.
# Not VALUES, in which Citus refuses a subquery.
ADD_AUDIT = Query(
    """
    INSERT INTO audit_log (id, at, actor, address, door, target, realm, content, outcome)
    SELECT greatest($1, max(id) + 1), $2, $3, $4, $5, $6, $7, $8, $9 FROM audit_log
    ON CONFLICT (id) DO NOTHING
    """,
    writes="audit_log",
)
_NEWEST = Query("SELECT max(id) FROM audit_log WHERE target = $1")

FIELD_BYTES = 4096
_HIDDEN = "(hidden)"
_fields = msgspec.json.Decoder(dict[str, Raw]).decode


async def record(call: Call, door: Door, arguments: Mapping[str, object]) -> None:
    """`arguments` are the handler's, which it has accepted."""
    assert call.db.in_transaction
    upload = arguments.get("upload")
    content = await offload(
        len(upload) if isinstance(upload, bytes) else 0, lambda: _content(door, arguments)
    )
    await add(call, door.name, None if call.account == NOBODY else call.realm, content)


async def add(call: Call, door: str, realm: str | None, content: str) -> None:
    who = (call.actor, call.address, door, None if call.account == NOBODY else call.account, realm)
    outcome = msgspec.json.encode(call.outcome).decode() if call.outcome else None
    row = (int(call.now.timestamp() * 1e6), call.now, *who, content, outcome)
    while not await call.db.run(ADD_AUDIT, *row):
        pass  # another write took the id, and has committed


async def require_seen(call: Call, seen: int) -> None:
    """Refuse if the account has a row after `seen`. Only under its lock, which each such row is added under."""
    if (await call.db.value(_NEWEST, call.account) or 0) > seen:
        raise Refusal("version_conflict", "support has changed this account since you looked")


def _content(door: Door, arguments: Mapping[str, object]) -> str:
    """A JSON object of the request's fields. A door has few, so a bound on each bounds the whole."""
    fields: dict[str, object] = {}
    for name, value in arguments.items():
        if isinstance(value, bytes):
            assert door.upload
            fields |= _uploaded(door.upload, value)
        elif isinstance(value, Struct):
            fields |= _masked(value)
        else:
            fields[name] = _HIDDEN if _is_secret(door.parameters[name]) else value
    texts = {name: msgspec.json.encode(value) for name, value in fields.items()}
    return msgspec.json.encode(
        {name: Raw(text) if len(text) <= FIELD_BYTES else _size(text) for name, text in texts.items()}
    ).decode()


def _is_secret(annotation: object) -> bool:
    """Also true of a list, a dict or a union that has a secret in it."""
    return annotation is SECRET or any(map(_is_secret, get_args(annotation)))


@cache
def _secrets(shape: type) -> dict[str, bool]:
    return {field.name: _is_secret(field.type) for field in msgspec.structs.fields(shape)}


def _uploaded(shape: type, upload: bytes) -> dict[str, object]:
    """It is not decoded, so a field that is undeclared or has fields of its own could hold anything."""
    plain = {field.name for field in msgspec.structs.fields(shape) if not _may_hide(field.type)}
    fields: dict[str, object] = {}
    for name, raw in _fields(shield(upload)).items():
        text = unshield(raw)
        fields[name] = _HIDDEN if name not in plain else _size(text) if name == "data" else Raw(text)
    return fields


def _may_hide(annotation: object) -> bool:
    is_struct = isinstance(annotation, type) and issubclass(annotation, Struct)
    return is_struct or annotation is SECRET or any(map(_may_hide, get_args(annotation)))


def _masked(struct: Struct) -> dict[str, object]:
    return {
        name: _HIDDEN if _secrets(type(struct))[name] else _within(value)
        for name, value in msgspec.structs.asdict(struct).items()
        if value is not None and value is not UNSET
    }


def _within(value: object) -> object:
    if isinstance(value, Struct):
        return _masked(value)
    if isinstance(value, dict):
        return {name: _within(each) for name, each in value.items()}
    return [_within(each) for each in value] if isinstance(value, list | tuple | set | frozenset) else value


def _size(text: bytes) -> str:
    return f"({len(text)} bytes)"
