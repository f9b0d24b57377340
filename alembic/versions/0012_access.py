"""Recovery codes that can still reclaim an account, and how long tokens from a wrong clock last."""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE earlier_codes (
            digest bytea PRIMARY KEY,
            account_id uuid NOT NULL,
            place bigint NOT NULL,
            until timestamptz NOT NULL
        )
    """)
    op.execute("CREATE INDEX earlier_codes_by_account ON earlier_codes (account_id)")
    op.execute("CREATE TABLE token_horizons (until timestamptz PRIMARY KEY)")
