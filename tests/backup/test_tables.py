from datetime import UTC, datetime
from uuid import UUID, uuid4

from sqlalchemy import ARRAY

from grantlane.backup import queries, tables
from grantlane.db.tables import metadata
from tests.support.client import ok

SAMPLES = {
    int: 2**31 - 1,
    float: 0.1,
    bool: True,
    str: "it's é",
    bytes: b"\0\xff",
    datetime: datetime(2031, 2, 3, 4, 5, 6, 7, UTC),
}


def sample(kind):
    if isinstance(kind, ARRAY):
        return [sample(kind.item_type), None]
    return uuid4() if kind.python_type is UUID else SAMPLES[kind.python_type]


def test_every_table_in_the_database_is_archived_or_declared_disposable(api):
    found = {name for (name,) in api.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")}
    archived = {table.name for table in (*tables.OF_ACCOUNT, *tables.OF_SHARED)}
    disposable = {name for name, table in metadata.tables.items() if table.info.get("disposable")}
    assert found - archived - disposable == {
        "alembic_version",
        *("saves", "save_journal", "save_parts", "save_parts_mark", "save_anchors"),
    }


def test_every_column_of_every_table_comes_back(site, api):
    account = uuid4()
    archived = {*tables.OF_ACCOUNT, *tables.OF_SHARED}
    for table in archived:
        row = {column.name: sample(column.type) for column in table.columns}
        if table in tables.OF_ACCOUNT:
            row["account_id"] = account
        if table.name == tables.HISTORY:
            row["anchor"] = None  # an archive has each copy whole
        api.sql(queries.insert(table, tuple(row)).sql, *row.values())
    before = site.dump()
    assert all(before[table.name] for table in archived)
    site.back_up()
    site.lose_database()
    assert site.restore() == 0
    api.sql("UPDATE accounts SET floor = $1", SAMPLES[int])
    api.sql("DELETE FROM audit_log WHERE door = 'backup restore'")
    assert site.dump() == before


def test_tables_longer_than_a_page_come_back(site, api):
    player = api.player()
    ok(player.save({}))
    many = "FROM generate_series(1, 2000) n"
    api.sql(f"INSERT INTO first_wins SELECT $1, 'main', n::text, 1 {many}", player.account)
    api.sql(
        f"INSERT INTO payments SELECT n::text, $1, 'main', '', now() {many} WHERE n <= 1001", player.account
    )
    api.sql(f"INSERT INTO deleted_accounts SELECT md5(n::text)::uuid, now() {many} WHERE n <= 1001")
    before = site.dump()
    site.back_up()
    site.lose_database()
    site.restore()
    after = site.dump()
    assert all(after[name] == before[name] for name in ("first_wins", "payments", "deleted_accounts"))
