"""The one statement that commits a save: the realm's row, the journal's entry and the watermark."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from grantlane.db.query import Query
from grantlane.facade.queries import HEAD


class Write(NamedTuple):
    """The statement's parameters. The columns of the new head follow them, each under its own name."""

    account: UUID
    realm: str
    # The row as it was read. If it is no longer so, nothing is written.
    was_ver: int
    was_epoch: str | None
    was_saved_at: datetime | None
    was_checksum: bytes
    was_generation: int
    now: datetime
    size: int
    checksum: bytes
    load: int
    delta: bytes | None
    base: bytes | None


_PARAMETERS = {name: f"${number}" for number, name in enumerate((*Write._fields, *HEAD), 1)}

_COMMIT = """
    WITH monolith AS (
        UPDATE saves SET {head}, size = {size}, checksum = {checksum}, load = {load},
            base_ver = CASE WHEN {base}::bytea IS NULL THEN base_ver ELSE {ver} END
        WHERE account_id = {account} AND realm = {realm} AND ver = {was_ver} AND checksum = {was_checksum}
            AND epoch IS NOT DISTINCT FROM {was_epoch} AND saved_at IS NOT DISTINCT FROM {was_saved_at}
        RETURNING write_pending
    ), entry AS (
        INSERT INTO save_journal (account_id, realm, ver, at, schema, size, checksum, delta, base)
        SELECT {account}, {realm}, {ver}, {now}, {schema}, {size}, {checksum}, {delta}, {base}
        WHERE EXISTS (SELECT FROM monolith)
    ), watermark AS (
        UPDATE save_parts_mark SET ver = {ver}, generation = {generation}
        WHERE account_id = {account} AND realm = {realm} AND ver = {was_ver} AND generation = {was_generation}
            AND EXISTS (SELECT FROM monolith)
        RETURNING true
    )
    SELECT (SELECT write_pending FROM monolith), EXISTS (SELECT FROM watermark)
"""


def committing(pending: str) -> Query:
    """`pending` is a feature's SQL for `write_pending`, which spares a round trip. It may name `{parameters}`."""
    head = {column: _PARAMETERS[column] for column in HEAD}
    head["write_pending"] = f"coalesce({pending.format_map(_PARAMETERS)}, {head['write_pending']})"
    return Query(_COMMIT.format(head=", ".join(map(" = ".join, head.items())), **_PARAMETERS))


PLAIN = committing("NULL::integer")
