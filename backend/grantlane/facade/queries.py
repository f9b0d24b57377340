"""In every statement, $1 is the account and $2 the realm."""

from grantlane.db.query import Query
from grantlane.facade.head import Head

HEAD = Head.__struct_fields__
_REALM = "account_id = $1 AND realm = $2"

LOCK_ACCOUNT = Query("SELECT true FROM accounts WHERE account_id = $1 FOR UPDATE")

# A statement of its own: one that waited for a lock would pair the new row with the old watermark.
LOCK_REALM = Query(f"SELECT ver, epoch FROM saves WHERE {_REALM} FOR UPDATE")

READ_HEAD = Query(f"SELECT {', '.join(HEAD)} FROM saves WHERE {_REALM}")


def reading(*, whole: bool = False, also: str = "0") -> Query:
    """`also` is a feature's own expression over the realm's row, `s`, to spare it a round trip."""
    return Query(f"""
        SELECT {", ".join(f"s.{column}" for column in HEAD)},
            s.carried, s.layout, s.key_marks, s.overlay, octet_length(s.base), {"s.base" if whole else "NULL"},
            coalesce(m.ver = s.ver AND m.generation = s.generation, false), {also}
        FROM saves s LEFT JOIN save_parts_mark m ON m.account_id = s.account_id AND m.realm = s.realm
        WHERE s.account_id = $1 AND s.realm = $2
    """)


READ = reading()
READ_WHOLE = reading(whole=True)
READ_BASE = Query(f"SELECT base FROM saves WHERE {_REALM} AND ver = $3")
READ_PARTS = Query(f"SELECT name, frame FROM save_parts WHERE {_REALM} AND name = ANY($3)")

LIST_REALMS = Query(
    "SELECT realm, ver, generation, saved_at, size FROM saves WHERE account_id = $1 ORDER BY realm"
)

# One statement, so that the three tables are seen at one moment.
LIST_PARTS = Query("""
    SELECT s.ver, s.generation, s.size, octet_length(s.base) AS base, octet_length(s.overlay) AS overlay,
        m.ver AS mark_ver, m.generation AS mark_generation,
        p.name, p.ver AS part_ver, p.size AS part_size, octet_length(p.frame) AS frame
    FROM saves s
    LEFT JOIN save_parts_mark m ON m.account_id = s.account_id AND m.realm = s.realm
    LEFT JOIN save_parts p ON p.account_id = s.account_id AND p.realm = s.realm
    WHERE s.account_id = $1 AND s.realm = $2 ORDER BY p.name
""")

CREATE = Query(
    f"""
    INSERT INTO saves (account_id, realm, size, carried, layout, key_marks, overlay, base, {", ".join(HEAD)})
    VALUES ($1, $2, 0, 0, '', '', '', '', {", ".join(f"${n}" for n, _ in enumerate(HEAD, 3))})
    """,
    writes="saves",
)

SET_EPOCH = Query(f"UPDATE saves SET epoch = $3, epoch_why = $4 WHERE {_REALM}", writes="saves")

# $3 and $4 guard the write. $5 to $7 are the changed parts. A null $12 or $13 keeps the column, and
# PostgreSQL does not rewrite a value that it keeps out of line. The head's columns start at $14.
_NEW = {column: f"${n}" for n, column in enumerate(HEAD, 14)}
_WON = "EXISTS (SELECT FROM monolith)"
_COMMIT = f"""
    WITH monolith AS (
        UPDATE saves SET size = $8, carried = $9, layout = $10, overlay = $11,
            key_marks = coalesce($12, key_marks), base = coalesce($13, base),
            {", ".join(f"{column} = {value}" for column, value in _NEW.items())}
        WHERE {_REALM} AND ver = $3 AND epoch IS NOT DISTINCT FROM $4
        RETURNING 1
    ), watermark AS (
        UPDATE save_parts_mark SET ver = {_NEW["ver"]}, generation = {_NEW["generation"]}
        WHERE {_REALM} AND {_WON}
        RETURNING 1
    ), {{parts}}
    SELECT (SELECT count(*) FROM monolith), (SELECT count(*) FROM watermark), {{count}}
"""

# The usual save changes parts that exist. UPDATE is cheaper than an upsert, above all on Citus.
# Nothing here is null: `coalesce` is there because Citus 13.2 crashes on a bare subscript in this place.
COMMIT = Query(
    _COMMIT.format(
        parts=f"""parts AS (
            UPDATE save_parts SET ver = {_NEW["ver"]},
                size = coalesce(($6::integer[])[array_position($5::text[], name)], size),
                frame = coalesce(($7::bytea[])[array_position($5::text[], name)], frame)
            WHERE {_REALM} AND name = ANY($5::text[]) AND {_WON}
            RETURNING 1
        )""",
        count="(SELECT count(*) FROM parts)",
    )
)

# The last parameter names the parts that are gone.
COMMIT_RESHAPED = Query(
    _COMMIT.format(
        parts=f"""parts AS (
            INSERT INTO save_parts (account_id, realm, name, ver, size, frame)
            SELECT $1, $2, name, {_NEW["ver"]}, size, frame
            FROM unnest($5::text[], $6::integer[], $7::bytea[]) AS changed (name, size, frame) WHERE {_WON}
            ON CONFLICT (account_id, realm, name)
            DO UPDATE SET ver = excluded.ver, size = excluded.size, frame = excluded.frame
            RETURNING 1
        ), gone AS (
            DELETE FROM save_parts WHERE {_REALM} AND name = ANY(${14 + len(HEAD)}::text[]) AND {_WON}
            RETURNING 1
        )""",
        count="(SELECT count(*) FROM parts) + (SELECT count(*) FROM gone)",
    )
)

DELETE_PARTS = Query(f"DELETE FROM save_parts WHERE {_REALM}", writes="save_parts")

INSERT_PART = Query(
    "INSERT INTO save_parts (account_id, realm, name, ver, size, frame) VALUES ($1, $2, $3, $4, $5, $6)",
    writes="save_parts",
)

SET_WATERMARK = Query(
    """
    INSERT INTO save_parts_mark (account_id, realm, ver, generation) VALUES ($1, $2, $3, $4)
    ON CONFLICT (account_id, realm) DO UPDATE SET ver = excluded.ver, generation = excluded.generation
    """,
    writes="save_parts_mark",
)

RECALL_KEY = Query(f"SELECT digest, answer FROM request_keys WHERE {_REALM} AND kind = $3 AND key = $4")

REMEMBER_KEY = Query(
    """
    INSERT INTO request_keys (account_id, realm, kind, key, digest, answer, at)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
    """,
    writes="request_keys",
)
