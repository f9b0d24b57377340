"""The journal. No statement here rewrites a table: a save is converted when it is first used."""

from alembic import op

revision = "0009"
down_revision = "0008"

_STATEMENTS = """
    -- Without `carried`, a server of format 1 that is still running fails, and cannot take a converted row
    -- for an empty save.
    ALTER TABLE saves
        DROP carried,
        ADD checksum bytea NOT NULL DEFAULT '',
        ADD base_ver bigint NOT NULL DEFAULT 0,
        ADD load integer NOT NULL DEFAULT 0,
        ADD weight bigint NOT NULL DEFAULT 0,
        ALTER overlay SET DEFAULT '',
        ALTER layout SET DEFAULT '',
        ALTER key_marks SET DEFAULT '',
        ALTER base SET DEFAULT '';
    ALTER TABLE saves SET (fillfactor = 70);

    CREATE TABLE save_journal (
        account_id uuid,
        realm text,
        ver bigint,
        at timestamptz NOT NULL,
        schema bigint NOT NULL,
        size integer NOT NULL,
        checksum bytea NOT NULL,
        delta bytea,
        base bytea,
        PRIMARY KEY (account_id, realm, ver)
    ) WITH (toast_tuple_target = 8160);
    -- These are compressed already.
    ALTER TABLE save_journal ALTER delta SET STORAGE EXTERNAL, ALTER base SET STORAGE EXTERNAL;

    ALTER TABLE save_parts ADD content bytea NOT NULL DEFAULT '', ADD digest bytea NOT NULL DEFAULT '';
    ALTER TABLE save_parts SET (fillfactor = 90);
    ALTER TABLE save_parts_mark ADD parts_ver bigint NOT NULL DEFAULT 0;

    ALTER TABLE save_history ALTER frame DROP NOT NULL, ADD anchor bigint;
    CREATE TABLE save_anchors (
        account_id uuid,
        realm text,
        id bigint,
        frame bytea NOT NULL,
        PRIMARY KEY (account_id, realm, id)
    );
    ALTER TABLE save_anchors ALTER frame SET STORAGE EXTERNAL
"""


def upgrade() -> None:
    for statement in _STATEMENTS.split(";"):
        op.execute(statement)
