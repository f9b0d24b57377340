"""In every statement that numbers its parameters, $1 is the account and $2 the realm."""

from grantlane.base.db.query import Query
from grantlane.core.facade.head import Head

HEAD = Head.__struct_fields__
_REALM = "account_id = $1 AND realm = $2"

LOCK_ACCOUNT = Query("SELECT true FROM accounts WHERE account_id = $1 FOR UPDATE")

# Why a client may set a state aside. Such a copy, like a refused one, never was the save.
SET_ASIDE = ("conflict", "overruled", "replaced", "unsavable", "displaced")
WAS_THE_SAVE = f"why NOT IN {('refused', *SET_ASIDE)}"

FLOOR = Query("SELECT floor FROM accounts WHERE account_id = $1")

# The tables that a save is stored in.
STORAGE = ("saves", "save_journal", "save_parts", "save_parts_mark")

ERASE = [Query(f"DELETE FROM {name} WHERE account_id = $1", writes=name) for name in STORAGE]

# A statement of its own: one that waited for a lock would pair the new row with the old journal.
LOCK_REALM = Query(f"SELECT ver, epoch, saved_at, checksum FROM saves WHERE {_REALM} FOR UPDATE")

READ_HEAD = Query(f"SELECT {', '.join(HEAD)} FROM saves WHERE {_REALM}")


def one_moment() -> Query:
    """As a transaction's first statement, it has every later one see the same state."""
    return Query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")


def _reading(after: str, more: str, joined: str = "", wanted: str = "true") -> Query:
    """One statement, so that the tables are seen at one moment. `entries` are those past the version `after`."""
    return Query(f"""
        SELECT {", ".join(f"s.{column}" for column in HEAD)}, s.size, s.checksum, s.base_ver, s.load, {more},
            coalesce(m.ver = s.ver AND m.generation = s.generation, false) AS in_step,
            ARRAY(
                SELECT CASE WHEN j.ver = s.base_ver THEN j.base ELSE j.delta END FROM save_journal j
                WHERE j.account_id = $1 AND j.realm = $2 AND j.ver >= greatest(s.base_ver, {after} + 1)
                    AND {wanted}
                ORDER BY j.ver
            ) AS entries
        FROM saves s LEFT JOIN save_parts_mark m ON m.account_id = s.account_id AND m.realm = s.realm {joined}
        WHERE s.account_id = $1 AND s.realm = $2
    """)


# $3 is the version that the reader has, or 0. The four columns are empty, except in a row of format 1.
_FORMAT_1 = "s.layout, s.key_marks, s.overlay, s.base"
READ = _reading("$3::bigint", _FORMAT_1)
# The same, with no entries for a save that is larger than $4.
READ_UP_TO = _reading("$3::bigint", _FORMAT_1, wanted="s.size <= $4")

# $3 is the size up to which every part comes along.
READ_BY_PARTS = _reading(
    "m.parts_ver",
    "p.names, p.frames, p.digests",
    """, LATERAL (
        SELECT array_agg(name) AS names, array_agg(frame) AS frames, array_agg(digest) AS digests
        FROM save_parts WHERE account_id = $1 AND realm = $2 AND (s.size <= $3 OR name LIKE '/%')
    ) p""",
)

READ_PARTS = Query(f"SELECT name, frame, digest FROM save_parts WHERE {_REALM} AND name = ANY($3)")

READ_OLD_PARTS = Query(f"SELECT frame FROM save_parts WHERE {_REALM}")

LIST_PARTS = Query(
    f"SELECT name, ver, size, content, octet_length(frame) AS stored FROM save_parts WHERE {_REALM}"
)

LIST_REALMS = Query(
    "SELECT realm, ver, generation, saved_at, size FROM saves WHERE account_id = $1 ORDER BY realm"
)

_BASES = f"SELECT max(ver) FROM save_journal WHERE {_REALM} AND base IS NOT NULL"

STRETCH = Query(f"""
    SELECT ver, at, schema, size, checksum, delta, base FROM save_journal
    WHERE {_REALM} AND ver <= $3 AND ver >= ({_BASES} AND ver <= $3) ORDER BY ver
""")

# History's copies, each with what `past.unpacked` needs.
COPIES = """
    SELECT h.ver, h.saved_at, h.schema, h.size, h.frame, h.anchor, a.frame AS anchor_frame FROM save_history h
    LEFT JOIN save_anchors a ON a.account_id = h.account_id AND a.realm = h.realm AND a.id = h.anchor
    WHERE h.account_id = $1 AND h.realm = $2
"""

# The newest that does not rest on the journal, between the versions $3 and $4.
LAST_COPY = Query(f"""
    {COPIES} AND h.frame IS NOT NULL AND h.{WAS_THE_SAVE} AND h.ver > $3 AND h.ver < $4
    ORDER BY h.ver DESC LIMIT 1
""")

VER_AT = Query(f"SELECT max(ver) FROM save_journal WHERE {_REALM} AND at <= $3")

SIZES = Query(f"""
    SELECT m.ver AS mark_ver, m.generation AS mark_generation, j.entries, j.deltas,
        octet_length(s.base) + coalesce(j.base, 0) AS base, octet_length(s.overlay) AS overlay
    FROM saves s LEFT JOIN save_parts_mark m ON m.account_id = s.account_id AND m.realm = s.realm, LATERAL (
        SELECT count(*) FILTER (WHERE ver > s.base_ver) AS entries,
            coalesce(sum(octet_length(delta)) FILTER (WHERE ver > s.base_ver), 0) AS deltas,
            max(octet_length(base)) AS base
        FROM save_journal WHERE {_REALM} AND ver >= s.base_ver
    ) j
    WHERE s.account_id = $1 AND s.realm = $2
""")

CREATE = Query.insert("saves", ", ".join(("account_id", "realm", "size", *HEAD)))

SET_EPOCH = Query(f"UPDATE saves SET epoch = $3, epoch_why = $4 WHERE {_REALM}", writes="saves")

FORGET_SIFTING = Query(
    f"UPDATE saves SET sifted_at = NULL, sifted_open = NULL WHERE {_REALM} AND sifted_at IS NOT NULL",
    writes="saves",
)

WRITE_BASE = Query(
    """
    INSERT INTO save_journal (account_id, realm, ver, at, schema, size, checksum, base)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
    ON CONFLICT (account_id, realm, ver) DO UPDATE SET checksum = excluded.checksum, base = excluded.base
    """,
    writes="save_journal",
)

# What a row of the journal takes besides its delta and its base.
ROW_BYTES = 60
ROW_WEIGHT = f"({ROW_BYTES} + coalesce(octet_length(delta), 0) + coalesce(octet_length(base), 0))"
WEIGHT = f"(SELECT coalesce(sum({ROW_WEIGHT}), 0) FROM save_journal WHERE {_REALM})"

REBASE = Query(
    f"""
    UPDATE saves SET base_ver = ver, size = $3, checksum = $4, load = $5, weight = {WEIGHT},
        layout = '', key_marks = '', overlay = '', base = ''
    WHERE {_REALM}
    """,
    writes="saves",
)

WRITE_PART = Query(
    """
    INSERT INTO save_parts (account_id, realm, name, ver, size, content, digest, frame)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
    ON CONFLICT (account_id, realm, name) DO UPDATE SET ver = excluded.ver, size = excluded.size,
        content = excluded.content, digest = excluded.digest, frame = excluded.frame
    """,
    writes="save_parts",
)

DELETE_PARTS = Query(f"DELETE FROM save_parts WHERE {_REALM} AND name = ANY($3)", writes="save_parts")

# For when the parts' rows are those of this very version.
SET_WATERMARK = Query(
    """
    INSERT INTO save_parts_mark (account_id, realm, ver, generation, parts_ver) VALUES ($1, $2, $3, $4, $3)
    ON CONFLICT (account_id, realm)
    DO UPDATE SET ver = excluded.ver, generation = excluded.generation, parts_ver = excluded.parts_ver
    """,
    writes="save_parts_mark",
)
