from grantlane.base.db.query import Query

# Sorted by the caller, so that two workers lock rows in one order.
ADD = Query(
    """
    INSERT INTO usage AS total (hour, route, table_name, requests, refused, seconds, rows, bytes)
    SELECT * FROM unnest(
        $1::timestamptz[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::float8[], $7::bigint[], $8::bigint[]
    )
    ON CONFLICT (hour, route, table_name) DO UPDATE SET
        requests = total.requests + excluded.requests, refused = total.refused + excluded.refused,
        seconds = total.seconds + excluded.seconds, rows = total.rows + excluded.rows,
        bytes = total.bytes + excluded.bytes
    """,
    writes="usage",
)

FORGET = Query("DELETE FROM usage WHERE hour > $1 AND hour < $2", writes="usage")

BETWEEN = Query("""
    SELECT route, table_name, sum(requests)::bigint, sum(refused)::bigint, sum(seconds), sum(rows)::bigint,
        sum(bytes)::bigint
    FROM usage WHERE hour BETWEEN $1 AND $2 GROUP BY route, table_name
""")

# $3 is `hour` or `day`.
SERIES = Query("""
    SELECT date_trunc($3, hour, 'UTC'), route, sum(requests)::bigint, sum(refused)::bigint, sum(seconds),
        sum(rows)::bigint, sum(bytes)::bigint
    FROM usage WHERE hour BETWEEN $1 AND $2 GROUP BY 1, 2
""")
