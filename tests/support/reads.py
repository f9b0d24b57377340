"""How many rows the app's statements read, by PostgreSQL's own count. It measures cost without a clock."""

from collections import Counter
from contextlib import contextmanager

import pytest

from grantlane.base.db.session import Session
from tests.support import citus

# Entries that index scans returned, and rows that sequential scans did, in this transaction.
_COUNTS = """
    SELECT relname, pg_stat_get_xact_tuples_returned(oid) FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND pg_stat_get_xact_tuples_returned(oid) > 0
"""


@contextmanager
def rows_read():
    """Gives a Counter by index or table, which the players' requests to every server in this process add to."""
    if citus.URL:
        pytest.skip("a worker's reads are not counted on the coordinator")
    read = Counter()

    def counted(method):
        async def run(session, query, *arguments):
            if session.owner is None:
                return await method(session, query, *arguments)
            async with session.transaction():
                await session._flush_before(query)
                connection = await session._connect()
                before = Counter(dict(await connection.fetch(_COUNTS)))
                result = await method(session, query, *arguments)
                read.update(Counter(dict(await connection.fetch(_COUNTS))) - before)
                return result

        return run

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Session, "fetch", counted(Session.fetch))
        patch.setattr(Session, "run", counted(Session.run))
        patch.setattr(Session, "one_in_convoy", lambda session, query, values, _: session.one(query, *values))
        yield read
