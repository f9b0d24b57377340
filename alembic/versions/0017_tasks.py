"""One-off work."""

from alembic import op

revision = "0017"
down_revision = "0016"

_STATEMENTS = """
    CREATE TABLE tasks (
        account_id uuid NOT NULL,
        id uuid NOT NULL,
        realm text NOT NULL,
        name text NOT NULL,
        payload text NOT NULL,
        due_at timestamptz NOT NULL,
        tries integer NOT NULL,
        cause text,
        PRIMARY KEY (account_id, id)
    );
    CREATE INDEX tasks_by_time ON tasks (name, due_at)
"""


def upgrade() -> None:
    for statement in _STATEMENTS.split(";"):
        op.execute(statement)
