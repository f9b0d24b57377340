"""Refunds in any order, what a poll has sifted, and when a breeding began. No statement rewrites a table."""

from alembic import op

revision = "0014"
down_revision = "0013"

_STATEMENTS = """
    CREATE INDEX breedings_waiting ON breedings (account_id, realm, generation) WHERE NOT collected;
    ALTER TABLE breedings ADD started_at timestamptz;

    CREATE TABLE early_refunds (payment_id text PRIMARY KEY, refunds text NOT NULL, at timestamptz NOT NULL);
    ALTER TABLE payments ADD refunds text;

    ALTER TABLE saves ADD sifted_through bigint, ADD sifted_open bigint[], ADD sifted_at timestamptz
"""


def upgrade() -> None:
    for statement in _STATEMENTS.split(";"):
        op.execute(statement)
