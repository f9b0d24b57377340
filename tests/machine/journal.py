"""Every earlier version is, byte for byte, the text that was accepted at its `ver`."""

from grantlane.core.facade.replay import versions
from tests.support.client import compact

_COLUMNS = ("ver", "at", "schema", "checksum", "delta", "base")


def rows(player):
    sql = f"SELECT {', '.join(_COLUMNS)} FROM save_journal WHERE account_id = $1 ORDER BY ver"
    return [dict(zip(_COLUMNS, row, strict=True)) for row in player.api.sql(sql, player.account)]


def the_journal_holds_the_accepted_texts(model, player):
    """It has no gap, and reaches back to the version that stood when the window began."""
    stored = rows(player)
    past = [ver for ver, at in model.times.items() if model.horizon and at <= model.horizon]
    first = min(stored[0]["ver"] if stored else 1, max(past, default=1))
    assert [row["ver"] for row in stored] == list(range(first, model.ver + 1))
    # A fold has a delta besides its base, and the delta is what serves if that base is damaged.
    by_deltas = stored[:1] + [row | {"base": None} if row["delta"] else row for row in stored[1:]]
    for version in (*versions(stored), *versions(by_deltas)):
        assert version.snapshot, f"ver {version.ver} cannot be read"
        document = version.snapshot.document
        assert (document.text() if document else b"null") == compact(model.versions[version.ver])
        assert version.at == model.times[version.ver]


def history_holds_the_accepted_texts(model, player):
    for kept in player.history():
        text = player.ops("version", id=kept["id"]).content.partition(b',"data":')[2][:-1]
        if kept["why"] == "refused":
            assert text in model.refused
        else:
            assert text == compact(model.versions[kept["ver"]])
