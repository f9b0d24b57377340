"""Which grants are pending, at a cost that does not grow with those which are not.

The ack's `through` rules out most. Above it there can be any number that are revoked, expired or listed in `also`.
A poll that meets many of those sifts them, and notes on the realm's row that up to `sifted_through` only
`sifted_open` can be pending. The note is dropped by a write that can reopen a grant, and is not believed before
`sifted_at`, so a grant that expired on a wrong clock is offered again.
"""

from contextlib import suppress

from grantlane.base.db.query import Query, Row
from grantlane.base.errors import Refusal
from grantlane.core.grants import queries
from grantlane.core.grants.model import Grant
from grantlane.core.inventory.table import dead_among
from grantlane.platform.call import Call

PAGE_GRANTS = 100
# A page ends with the grant that takes it past this.
_PAGE_BYTES = 4_000_000
# A save counts no more than this many, and a note lists no more.
MOST_COUNTED = 1000
# A poll passes over this many without sifting, so an ordinary one writes nothing.
_SLACK = 64
_LAST = 2**63 - 1


def _is_pending(also: str, now: str) -> str:
    """Of a grant `g` above the ack's `through`. `also` is sorted, and `width_bucket` is a binary search."""
    return f"""
        g.revoked_at IS NULL AND (g.expires_at IS NULL OR g.expires_at > {now})
        AND ({also})[width_bucket(g.seq, {also})] IS DISTINCT FROM g.seq
    """


def _walk(columns: str, condition: str, most: str, *, account: str, realm: str, above: str, now: str) -> str:
    """The first grants above a `seq` that meet the condition, of those which the note on `saves` leaves possible."""
    is_valid = f"saves.sifted_at <= {now}"
    through = f"CASE WHEN {is_valid} THEN saves.sifted_through ELSE 0 END"
    return f"""
        SELECT found.* FROM unnest(CASE WHEN {is_valid} THEN saves.sifted_open END || ({through} + 1))
            WITH ORDINALITY AS stretch(first, place),
        LATERAL (
            SELECT {columns} FROM grants g
            WHERE g.account_id = {account} AND g.realm = {realm} AND g.seq > greatest({above}, first - 1)
                AND g.seq <= CASE WHEN first > {through} THEN {_LAST} ELSE first END AND {condition}
            ORDER BY g.seq LIMIT {most}
        ) found
    """


def counting(*, account: str, realm: str, above: str, also: str, now: str, most: int = MOST_COUNTED) -> str:
    """An expression for a statement on the realm's row of `saves`, whose ack is given by `above` and `also`."""
    walk = _walk("", _is_pending(also, now), str(most), account=account, realm=realm, above=above, now=now)
    return f"(SELECT count(*) FROM ({walk} LIMIT {most}) pending)"


def _stored(columns: str, condition: str) -> str:
    """By the stored ack. $3 is the time, $4 the `seq` to start above, and $5 the most rows."""
    above = "greatest(saves.ack_through, saves.closed_through, $4::bigint)"
    walk = _walk(columns, condition, "$5", account="$1", realm="$2", above=above, now="$3::timestamptz")
    return f"{walk} ORDER BY place, found.seq LIMIT $5"


# The slice is a copy. Without one, a long array would be unpacked again for each grant.
STORED_REALM = """(
    SELECT ver, checksum, saved_at, ack_through, closed_through, ack_also[:] AS also,
        sifted_through, sifted_open, sifted_at
    FROM saves WHERE account_id = $1 AND realm = $2 OFFSET 0
) saves"""
_IS_PENDING = _is_pending("saves.also", "$3")

GLANCE = Query(f"""
    SELECT page.* FROM {STORED_REALM}, LATERAL ({_stored(f"g.seq, g.size, {_IS_PENDING} AS is_pending", "true")}) page
    ORDER BY seq
""")
PENDING = Query(f"""
    SELECT page.* FROM {STORED_REALM}, LATERAL ({_stored("g.seq, g.size", _IS_PENDING)}) page ORDER BY seq
""")
# One statement, so that all of it is of one moment.
SIFT = Query(f"""
    SELECT ver, checksum, ARRAY({_stored("g.seq", _IS_PENDING)}) AS open, ({queries.LAST_SEQ.sql}) AS last
    FROM {STORED_REALM}
""")
# Whatever reopens a grant also stores a new version of the save.
NOTE = Query(
    """
    UPDATE saves SET sifted_through = $5, sifted_open = $6, sifted_at = $7
    WHERE account_id = $1 AND realm = $2 AND ver = $3 AND checksum = $4
    """,
    writes="saves",
)


async def page(call: Call, after: int) -> tuple[list[Grant], bool]:
    """One page, and whether there is another."""
    found = await _first(call, after, PAGE_GRANTS + 1)
    listed, size = [], 0
    for row in found[:PAGE_GRANTS]:
        if size < _PAGE_BYTES:
            listed.append(row["seq"])
        size += row["size"]
    if not listed:
        return [], False
    grants = list(map(Grant.of, await call.db.fetch(queries.BY_SEQ, call.account, call.realm, listed)))
    if dead := await dead_among(call, {item.uid for grant in grants for item in grant.items}):
        for grant in grants:
            grant.items = [item for item in grant.items if item.uid not in dead]
    return grants, len(found) > len(listed)


async def _first(call: Call, after: int, most: int) -> list[Row]:
    """At least so many, if there are."""
    realm = call.account, call.realm
    rows = await call.db.fetch(GLANCE, *realm, call.now, after, most + _SLACK)
    found: list[Row] = [row for row in rows if row["is_pending"]]
    if len(rows) - len(found) <= _SLACK:
        return found
    if sifted := await call.db.one(SIFT, *realm, call.now, 0, MOST_COUNTED):
        ver, checksum, still_open, last = sifted
        through = still_open[-1] if len(still_open) == MOST_COUNTED else last
        with suppress(Refusal):  # the row is locked, or the database takes no write; the answer is the same
            await call.db.run(NOTE, *realm, ver, checksum, through, still_open, call.now)
    return [*await call.db.fetch(PENDING, *realm, call.now, after, most)]
