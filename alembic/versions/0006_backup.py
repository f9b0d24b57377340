"""What a restore into an empty database has to remember."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("ALTER TABLE accounts ADD COLUMN floor bigint NOT NULL DEFAULT 0")
    op.execute("ALTER TABLE saves ADD COLUMN lost bigint[] NOT NULL DEFAULT '{}'")
    op.execute("CREATE INDEX IF NOT EXISTS payments_by_account ON payments (account_id)")
