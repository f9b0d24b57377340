"""Which deleted accounts' archives are gone, so that no daily work passes over every deleted account."""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.execute("ALTER TABLE deleted_accounts ADD COLUMN swept boolean NOT NULL DEFAULT false")
    op.execute("CREATE INDEX deleted_accounts_unswept ON deleted_accounts (account_id) WHERE NOT swept")
    op.execute("CREATE INDEX deleted_accounts_by_time ON deleted_accounts (deleted_at)")
