"""The words of players' names, and what came of an audited write. No statement rewrites a table."""

from alembic import op

revision = "0016"
down_revision = "0015"

_STATEMENTS = """
    ALTER TABLE player_names ADD words text;
    CREATE INDEX player_names_by_word ON player_names USING gin (array_to_tsvector(string_to_array(words, ' ')));

    ALTER TABLE audit_log ADD outcome text
"""


def upgrade() -> None:
    for statement in _STATEMENTS.split(";"):
        op.execute(statement)
