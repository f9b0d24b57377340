"""Ops keys, the audit log, pins and grants to everybody."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE ops_keys (
            name text PRIMARY KEY,
            digest bytea NOT NULL,
            access text NOT NULL,
            created_at timestamptz NOT NULL,
            revoked_at timestamptz
        )
    """)
    op.execute("CREATE UNIQUE INDEX ops_keys_by_digest ON ops_keys (digest)")
    op.execute("""
        CREATE TABLE audit_log (
            id bigint PRIMARY KEY,
            at timestamptz NOT NULL,
            actor text NOT NULL,
            address text NOT NULL,
            door text NOT NULL,
            target uuid,
            realm text,
            content text NOT NULL
        )
    """)
    op.execute("CREATE INDEX audit_log_by_target ON audit_log (target, id)")
    op.execute("""
        CREATE TABLE save_pins (
            account_id uuid,
            realm text,
            id bigint,
            note text NOT NULL,
            at timestamptz NOT NULL,
            PRIMARY KEY (account_id, realm, id)
        )
    """)
    op.execute("""
        CREATE TABLE broadcasts (
            gid text PRIMARY KEY,
            realm text NOT NULL,
            digest bytea NOT NULL,
            gift text NOT NULL,
            created_at timestamptz NOT NULL,
            finished_at timestamptz
        )
    """)
