"""Tokens, bans and the other ways to log in."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("CREATE INDEX logins_by_account ON logins (account_id)")
    op.execute("""
        CREATE TABLE passwords (
            account_id uuid PRIMARY KEY,
            hash text NOT NULL,
            changed_at timestamptz NOT NULL
        )
    """)
    op.execute("""
        CREATE TABLE revocations (
            account_id uuid PRIMARY KEY,
            series bigint NOT NULL,
            sessions bigint[] NOT NULL,
            sessions_until timestamptz[] NOT NULL,
            ban_reason text,
            ban_until timestamptz,
            keep_until timestamptz NOT NULL,
            changed_at timestamptz NOT NULL
        )
    """)
    op.execute("CREATE INDEX revocations_by_change ON revocations (changed_at)")
    op.execute("CREATE TABLE login_guesses (key bytea PRIMARY KEY, until timestamptz NOT NULL)")
    op.execute("CREATE TABLE deleted_accounts (account_id uuid PRIMARY KEY, deleted_at timestamptz NOT NULL)")
