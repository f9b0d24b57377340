"""What a running server needs to know besides its game."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    # None of these three is ever printed: each is, or holds, a secret.
    database_url: str = field(repr=False)
    secret: str = field(repr=False)
    ops_key: str = field(repr=False)
    # Connections that each worker may hold.
    pool_size: int = 10
    # Origins whose pages may call the server.
    cors_origins: tuple[str, ...] = ("*",)
    # True behind PgBouncer in transaction mode, where a prepared statement does not outlive its transaction.
    pgbouncer: bool = False
