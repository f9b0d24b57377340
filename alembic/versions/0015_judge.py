"""Matches that a game judges, and each player's last disputes. No statement rewrites a table."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.execute("ALTER TABLE pvp_tickets ADD disputes uuid[]")
    op.execute("""
        ALTER TABLE pvp_matches ADD judged boolean NOT NULL DEFAULT false, ADD to_move integer, ADD move_due timestamptz
    """)
