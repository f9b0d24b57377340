"""Accounts, saves, the grant lane, wallets, battles, flags and usage."""

from alembic import op

revision = "0001"
down_revision = None

SCHEMA = """
CREATE TABLE accounts (
    account_id uuid PRIMARY KEY,
    created_at timestamptz NOT NULL
);

CREATE TABLE logins (
    kind text,
    subject bytea,
    account_id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (kind, subject)
);

-- PostgreSQL leaves an update's unchanged first and last bytes out of the WAL, so what every save changes
-- sits in the middle. The high TOAST target keeps the overlay in the row, and the low fill factor leaves
-- room on the page for the row's next version, which then needs no new index entry.
CREATE TABLE saves (
    account_id uuid,
    realm text,
    generation bigint NOT NULL,
    epoch text,
    epoch_why text NOT NULL,
    ack_through bigint NOT NULL,
    ack_also bigint[] NOT NULL,
    closed_through bigint NOT NULL,
    rules bigint NOT NULL,
    schema bigint NOT NULL,
    may_adopt boolean NOT NULL,
    kept_at timestamptz,
    kept_ver bigint NOT NULL,
    ver bigint NOT NULL,
    saved_at timestamptz,
    write_id text,
    write_digest bytea,
    write_pending integer NOT NULL,
    size integer NOT NULL,
    carried bigint NOT NULL,
    overlay bytea NOT NULL,
    layout bytea NOT NULL,
    key_marks bytea NOT NULL,
    base bytea NOT NULL,
    PRIMARY KEY (account_id, realm)
) WITH (fillfactor = 20, toast_tuple_target = 8160);

-- These are compressed already, or do not compress.
ALTER TABLE saves
    ALTER overlay SET STORAGE EXTERNAL,
    ALTER layout SET STORAGE EXTERNAL,
    ALTER key_marks SET STORAGE EXTERNAL,
    ALTER base SET STORAGE EXTERNAL;

CREATE TABLE save_parts (
    account_id uuid,
    realm text,
    name text,
    ver bigint NOT NULL,
    size integer NOT NULL,
    frame bytea NOT NULL,
    PRIMARY KEY (account_id, realm, name)
) WITH (fillfactor = 60, toast_tuple_target = 8160);

ALTER TABLE save_parts ALTER frame SET STORAGE EXTERNAL;

CREATE TABLE save_parts_mark (
    account_id uuid,
    realm text,
    ver bigint NOT NULL,
    generation bigint NOT NULL,
    PRIMARY KEY (account_id, realm)
) WITH (fillfactor = 50);

CREATE TABLE save_history (
    account_id uuid,
    realm text,
    id bigint,
    ver bigint NOT NULL,
    saved_at timestamptz NOT NULL,
    kept_at timestamptz NOT NULL,
    why text NOT NULL,
    schema bigint NOT NULL,
    size integer NOT NULL,
    summary bytea NOT NULL,
    frame bytea NOT NULL,
    PRIMARY KEY (account_id, realm, id)
);

ALTER TABLE save_history ALTER frame SET STORAGE EXTERNAL;

CREATE TABLE request_keys (
    account_id uuid,
    realm text,
    kind text,
    key text,
    digest bytea NOT NULL,
    answer text NOT NULL,
    at timestamptz NOT NULL,
    PRIMARY KEY (account_id, realm, kind, key)
);

CREATE TABLE grants (
    account_id uuid,
    realm text,
    seq bigint,
    source text NOT NULL,
    gid text NOT NULL,
    digest bytea NOT NULL,
    minted_at timestamptz NOT NULL,
    expires_at timestamptz,
    revoked_at timestamptz,
    uids text[] NOT NULL,
    removes text[] NOT NULL,
    items text NOT NULL,
    states bytea[] NOT NULL,
    currency text NOT NULL,
    extra bytea NOT NULL,
    size bigint NOT NULL,
    PRIMARY KEY (account_id, realm, seq)
);

-- With the account first, the planner could take this for a range of `seq` and read all of a realm's grants.
CREATE UNIQUE INDEX grants_once ON grants (gid, account_id, realm, source);

CREATE TABLE items (
    account_id uuid,
    realm text,
    uid text,
    item text NOT NULL,
    minted boolean NOT NULL,
    dead boolean NOT NULL,
    copies integer NOT NULL,
    reason text,
    gone_at timestamptz,
    state bytea,
    place text,
    offers bigint[] NOT NULL,
    fixes bigint[] NOT NULL,
    live_fixes integer NOT NULL,
    dead_fixes integer NOT NULL,
    expires_at timestamptz,
    PRIMARY KEY (account_id, realm, uid)
) WITH (fillfactor = 90);

CREATE TABLE wallets (
    account_id uuid,
    realm text,
    currency text,
    balance bigint NOT NULL CONSTRAINT wallets_never_below_zero CHECK (balance >= 0),
    PRIMARY KEY (account_id, realm, currency)
) WITH (fillfactor = 70);

CREATE TABLE ledger (
    account_id uuid,
    entry bigint,
    realm text NOT NULL,
    currency text NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL,
    source text NOT NULL,
    gid text NOT NULL,
    at timestamptz NOT NULL,
    PRIMARY KEY (account_id, entry)
);

CREATE TABLE battle_budgets (
    account_id uuid PRIMARY KEY,
    spawns double precision NOT NULL,
    chains text NOT NULL,
    at timestamptz NOT NULL
) WITH (fillfactor = 70);

CREATE TABLE first_wins (
    account_id uuid,
    realm text,
    encounter text,
    generation bigint NOT NULL,
    PRIMARY KEY (account_id, realm, encounter)
);

CREATE TABLE flags (
    account_id uuid,
    minute timestamptz,
    kind text,
    realm text NOT NULL,
    note text NOT NULL,
    at timestamptz NOT NULL,
    PRIMARY KEY (account_id, minute, kind)
);

CREATE INDEX flags_by_time ON flags (minute);

CREATE TABLE usage (
    hour timestamptz,
    route text,
    table_name text,
    requests bigint NOT NULL,
    refused bigint NOT NULL,
    seconds double precision NOT NULL,
    rows bigint NOT NULL,
    bytes bigint NOT NULL,
    PRIMARY KEY (hour, route, table_name)
) WITH (fillfactor = 70);
"""


def upgrade() -> None:
    # asyncpg takes one statement at a time.
    for statement in SCHEMA.split(";\n")[:-1]:
        op.execute(statement)
