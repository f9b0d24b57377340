"""Periodic work."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE jobs (
            name text PRIMARY KEY,
            holder uuid,
            held_until timestamptz,
            wanted text,
            owed_since timestamptz,
            succeeded_at timestamptz
        )
    """)
    op.execute("""
        CREATE TABLE job_passes (
            job text,
            label text,
            started_at timestamptz NOT NULL,
            due_at timestamptz,
            finished_at timestamptz,
            retries integer NOT NULL,
            cursor uuid,
            visited bigint NOT NULL,
            failed bigint NOT NULL,
            suspect uuid,
            deaths integer NOT NULL,
            pauses integer NOT NULL,
            error text,
            slowed_seconds double precision NOT NULL,
            PRIMARY KEY (job, label)
        )
    """)
    op.execute("""
        CREATE TABLE job_failures (
            account_id uuid,
            job text,
            label text,
            cause text NOT NULL,
            at timestamptz NOT NULL,
            PRIMARY KEY (account_id, job, label)
        )
    """)
    op.execute("CREATE INDEX job_failures_by_pass ON job_failures (job, label, account_id)")
    op.execute("""
        CREATE TABLE mirror_sightings (
            account_id uuid,
            realm text,
            epoch text NOT NULL,
            at timestamptz NOT NULL,
            PRIMARY KEY (account_id, realm)
        )
    """)
