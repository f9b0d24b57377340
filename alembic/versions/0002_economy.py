"""Stocks and named rewards, breeding, and payments."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE tallies (
            account_id uuid,
            realm text,
            name text,
            generation bigint NOT NULL,
            count bigint NOT NULL,
            at timestamptz NOT NULL,
            seconds double precision NOT NULL,
            PRIMARY KEY (account_id, realm, name)
        ) WITH (fillfactor = 80)
    """)
    op.execute("""
        CREATE TABLE breedings (
            account_id uuid,
            realm text,
            id text,
            generation bigint NOT NULL,
            parents text[] NOT NULL,
            egg text NOT NULL,
            ready_at timestamptz NOT NULL,
            collected boolean NOT NULL,
            PRIMARY KEY (account_id, realm, id)
        )
    """)
    op.execute("""
        CREATE TABLE payments (
            payment_id text PRIMARY KEY,
            account_id uuid NOT NULL,
            realm text NOT NULL,
            currency text NOT NULL,
            paid_at timestamptz NOT NULL,
            refunded_at timestamptz,
            taken text
        )
    """)
