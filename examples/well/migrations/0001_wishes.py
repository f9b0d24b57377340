"""The table of wishes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "own_wishes",
        sa.Column("account_id", sa.Uuid(), autoincrement=False, nullable=False),
        sa.Column("realm", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("found", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("account_id", "realm", "number"),
        info={"per_player": True},
    )
