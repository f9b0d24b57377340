"""Ratings, live matches and the arena."""

from alembic import op

revision = "0008"
down_revision = "0007"

_STATEMENTS = """
    CREATE TABLE ratings (
        account_id uuid,
        ladder text,
        rating double precision NOT NULL,
        deviation double precision NOT NULL,
        volatility double precision NOT NULL,
        games bigint NOT NULL,
        wins bigint NOT NULL,
        at timestamptz NOT NULL,
        PRIMARY KEY (account_id, ladder)
    );
    CREATE TABLE pvp_tickets (
        account_id uuid,
        queue text,
        id text NOT NULL,
        status text NOT NULL,
        rating double precision NOT NULL,
        queued_at timestamptz NOT NULL,
        lease_until timestamptz NOT NULL,
        match_id uuid,
        dodges integer NOT NULL,
        barred_until timestamptz,
        PRIMARY KEY (account_id, queue)
    );
    CREATE INDEX pvp_waiting ON pvp_tickets (queue, rating, queued_at) WHERE status = 'queued';
    CREATE INDEX pvp_leases ON pvp_tickets (lease_until) WHERE status = 'queued';
    CREATE TABLE pvp_seats (account_id uuid PRIMARY KEY);
    CREATE TABLE pvp_matches (
        id uuid PRIMARY KEY,
        queue text NOT NULL,
        players uuid[] NOT NULL,
        state text NOT NULL,
        made_at timestamptz NOT NULL,
        deadline timestamptz,
        told boolean[] NOT NULL,
        accepted boolean[] NOT NULL,
        due timestamptz[] NOT NULL,
        reports text[] NOT NULL,
        turns integer[] NOT NULL,
        ending text,
        score double precision,
        changes integer[] NOT NULL
    );
    CREATE INDEX pvp_deadlines ON pvp_matches (deadline) WHERE deadline IS NOT NULL;
    CREATE INDEX pvp_matches_by_time ON pvp_matches (made_at);
    CREATE TABLE pvp_turns (
        match_id uuid,
        seq integer,
        side integer NOT NULL,
        number integer NOT NULL,
        data bytea NOT NULL,
        PRIMARY KEY (match_id, seq)
    );
    CREATE TABLE arena_tickets (account_id uuid PRIMARY KEY, tickets integer NOT NULL, at timestamptz NOT NULL);
    CREATE TABLE arena_weeks (account_id uuid, week text, rating integer NOT NULL, PRIMARY KEY (account_id, week));
    CREATE TABLE arena_defences (
        account_id uuid PRIMARY KEY,
        team text,
        taken_at timestamptz NOT NULL,
        rating double precision NOT NULL,
        deviation double precision NOT NULL,
        volatility double precision NOT NULL,
        rated_at timestamptz NOT NULL
    );
    CREATE INDEX arena_by_rating ON arena_defences (rating);
    CREATE TABLE arena_fights (
        account_id uuid,
        id uuid,
        defender uuid NOT NULL,
        at timestamptz NOT NULL,
        deadline timestamptz NOT NULL,
        replay text NOT NULL,
        won boolean,
        rating_before integer NOT NULL,
        rating_after integer NOT NULL,
        if_won double precision[] NOT NULL,
        PRIMARY KEY (account_id, id)
    );
    CREATE INDEX arena_attacks ON arena_fights (account_id, at);
    CREATE INDEX arena_log ON arena_fights (defender, at)
"""


def upgrade() -> None:
    for statement in _STATEMENTS.split(";"):
        op.execute(statement)
