"""The last time at which the clock was believed, by which a leap is noticed."""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE clock_mark (
            one boolean PRIMARY KEY,
            believed_at timestamptz NOT NULL,
            doubted_at timestamptz,
            doubted_until timestamptz
        )
    """)
    # A database that is in use has a time already, so that its first start on this release is guarded too.
    op.execute("""
        INSERT INTO clock_mark (one, believed_at) SELECT true, max(hour) FROM usage WHERE hour > 'epoch'
        HAVING max(hour) IS NOT NULL
    """)
