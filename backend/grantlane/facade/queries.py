"""In every statement, $1 is the account and $2 the realm."""

from grantlane.db.query import Query
from grantlane.facade.head import Head

HEAD = Head.__struct_fields__
_REALM = "account_id = $1 AND realm = $2"

LOCK_ACCOUNT = Query("SELECT true FROM accounts WHERE account_id = $1 FOR UPDATE")

FLOOR = Query("SELECT floor FROM accounts WHERE account_id = $1")

# A statement of its own: one that waited for a lock would pair the new row with the old watermark.
LOCK_REALM = Query(f"SELECT ver, epoch, saved_at FROM saves WHERE {_REALM} FOR UPDATE")

READ_HEAD = Query(f"SELECT {', '.join(HEAD)} FROM saves WHERE {_REALM}")


_READ = f"""
    SELECT {", ".join(f"s.{column}" for column in HEAD)},
        s.carried, s.layout, s.key_marks, s.overlay, octet_length(s.base), {{base}},
        coalesce(m.ver = s.ver AND m.generation = s.generation, false)
    FROM saves s LEFT JOIN save_parts_mark m ON m.account_id = s.account_id AND m.realm = s.realm
    WHERE s.account_id = $1 AND s.realm = $2
"""
READ = Query(_READ.format(base="NULL"))
READ_WHOLE = Query(_READ.format(base="s.base"))
READ_BASE = Query(f"SELECT base FROM saves WHERE {_REALM} AND ver = $3 AND saved_at IS NOT DISTINCT FROM $4")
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
