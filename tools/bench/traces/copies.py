"""Make many players out of a few by copying rows, since playing each one's journal would take hours."""

from collections.abc import Sequence

from tools.bench.traces.replay import Player, Replay


async def copies_of(replay: Replay, originals: Sequence[Player], count: int) -> list[Player]:
    """New accounts, which hold what the originals do, in turn."""
    sources = [originals[number % len(originals)] for number in range(count)]
    copies = [Player(source.position, epoch=source.epoch, ver=source.ver) for source in sources]
    await replay.each(copies, replay.log_in)
    for table, columns in replay.tables.items():
        rest = [f'"{name}"' for name in columns if name != "account_id"]
        # In the order in which the originals were written, so that a player's rows are as scattered as in life.
        await replay.site.db.execute(
            f"""
            WITH pairs AS (
                SELECT account_id, array_agg(copy) AS copies
                FROM unnest($1::uuid[], $2::uuid[]) AS pair (account_id, copy) GROUP BY account_id
            )
            INSERT INTO {table} (account_id, {", ".join(rest)})
            SELECT unnest(pairs.copies), {", ".join(f"original.{name}" for name in rest)}
            FROM {table} AS original JOIN pairs USING (account_id) ORDER BY original.ctid
            """,
            [source.account for source in sources],
            [copy.account for copy in copies],
        )
    return copies
