"""A host's snapshot, of one account, so that tests which rewind can share a database."""

from tools.snapshots import READ, putting_back


def snapshot(api, account):
    """Gives the function that puts it back. The server keeps running, as it does through a failover."""
    rows = api.sql(READ, account)

    def put_back():
        api.sql(putting_back(account, rows))
        api.clock.advance(seconds=1)

    return put_back
