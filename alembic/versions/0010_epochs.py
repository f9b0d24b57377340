"""The record of a realm's epochs, by which a rewound database is noticed."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE save_epochs (
            account_id uuid,
            realm text,
            number bigint,
            epoch text NOT NULL,
            ver bigint NOT NULL,
            PRIMARY KEY (account_id, realm, number)
        )
    """)
