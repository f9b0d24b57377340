"""Periodic work. Without these rows a pass only runs again, so none needs a backup."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, Uuid

from grantlane.base.db.tables.columns import Time, has, key, metadata, per_account, per_realm

Table(
    "jobs",
    metadata,
    key("name", Text),
    # The lease, by the database's clock. A holder that stops in good order clears both.
    Column("holder", Uuid),
    Column("held_until", Time),
    # The label that the job last asked for, and since when it has gone without a pass that succeeded.
    Column("wanted", Text),
    Column("owed_since", Time),
    Column("succeeded_at", Time),
    info={"disposable": True},
)

# clockwatch/rules.py explains the columns.
Table(
    "clock_mark",
    metadata,
    key("one", Boolean),
    has("believed_at", Time),
    Column("doubted_at", Time),
    Column("doubted_until", Time),
    info={"disposable": True},
)

# jobs/progress.py explains the columns.
Table(
    "job_passes",
    metadata,
    key("job", Text),
    key("label", Text),
    has("started_at", Time),
    Column("due_at", Time),
    Column("finished_at", Time),
    has("retries", Integer),
    Column("cursor", Uuid),
    has("visited", BigInteger),
    has("failed", BigInteger),
    Column("suspect", Uuid),
    has("deaths", Integer),
    has("pauses", Integer),
    Column("error", Text),
    has("slowed_seconds", Double),
    info={"disposable": True},
)

per_account(
    "job_failures",
    key("job", Text),
    key("label", Text),
    has("cause", Text),
    has("at", Time),
    Index("job_failures_by_pass", "job", "label", "account_id"),
).info["disposable"] = True

# When the reconcile sweep first saw this epoch on a save whose mirror was off. An open stores no time.
per_realm("mirror_sightings", has("epoch", Text), has("at", Time)).info["disposable"] = True
