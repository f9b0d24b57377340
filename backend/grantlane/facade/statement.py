"""The one statement that writes the monolith, the changed parts and the watermark.

$1 and $2 are the account and the realm. $3 to $6 are `ver`, epoch, `saved_at` and generation as they were read.
$7 to $9 are the changed parts. A null $14 or $15 keeps its column, and PostgreSQL does not rewrite a value
that it keeps out of line. The new head starts at $16, and after it come the names of the parts that are gone.
"""

from typing import NamedTuple

from grantlane.db.query import Query
from grantlane.facade.queries import HEAD

# The parameter that holds each column of the new head.
NEW = {column: f"${n}" for n, column in enumerate(HEAD, 16)}

_REALM = "account_id = $1 AND realm = $2"
_WON = "EXISTS (SELECT FROM monolith)"

# The usual save changes parts that exist. UPDATE is cheaper than an upsert, above all on Citus.
# Nothing here is null: `coalesce` is there because Citus 13.2 crashes on a bare subscript in this place.
_UPDATE_PARTS = f"""
    parts AS (
        UPDATE save_parts SET ver = {NEW["ver"]},
            size = coalesce(($8::integer[])[array_position($7::text[], name)], size),
            frame = coalesce(($9::bytea[])[array_position($7::text[], name)], frame)
        WHERE {_REALM} AND name = ANY($7::text[]) AND {_WON}
        RETURNING 1
    )
"""

_RESHAPE_PARTS = f"""
    parts AS (
        INSERT INTO save_parts (account_id, realm, name, ver, size, frame)
        SELECT $1, $2, name, {NEW["ver"]}, size, frame
        FROM unnest($7::text[], $8::integer[], $9::bytea[]) AS changed (name, size, frame) WHERE {_WON}
        ON CONFLICT (account_id, realm, name)
        DO UPDATE SET ver = excluded.ver, size = excluded.size, frame = excluded.frame
        RETURNING 1
    ), gone AS (
        DELETE FROM save_parts WHERE {_REALM} AND name = ANY(${16 + len(HEAD)}::text[]) AND {_WON}
        RETURNING 1
    )
"""


class Commit(NamedTuple):
    usual: Query
    # For when parts come or go.
    reshaped: Query


def committing(pending: str) -> Commit:
    """`pending` is a feature's SQL expression, over `NEW`, for `write_pending`. It spares a round trip."""
    head = NEW | {"write_pending": f"coalesce({pending}, {NEW['write_pending']})"}

    def statement(parts: str, count: str) -> Query:
        return Query(f"""
            WITH monolith AS (
                UPDATE saves SET size = $10, carried = $11, layout = $12, overlay = $13,
                    key_marks = coalesce($14, key_marks), base = coalesce($15, base),
                    {", ".join(f"{column} = {value}" for column, value in head.items())}
                WHERE {_REALM} AND ver = $3 AND epoch IS NOT DISTINCT FROM $4 AND saved_at IS NOT DISTINCT FROM $5
                RETURNING write_pending
            ), watermark AS (
                UPDATE save_parts_mark SET ver = {NEW["ver"]}, generation = {NEW["generation"]}
                WHERE {_REALM} AND ver = $3 AND generation = $6 AND {_WON}
                RETURNING 1
            ), {parts}
            SELECT (SELECT write_pending FROM monolith), (SELECT count(*) FROM watermark), {count}
        """)

    return Commit(
        statement(_UPDATE_PARTS, "(SELECT count(*) FROM parts)"),
        statement(_RESHAPE_PARTS, "(SELECT count(*) FROM parts) + (SELECT count(*) FROM gone)"),
    )
