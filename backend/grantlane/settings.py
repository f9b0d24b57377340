"""What a running server needs to know besides its game, and how the environment says it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

_BOOLEANS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class SettingsError(Exception):
    """A variable holds something unusable. The message names it, and never shows a secret."""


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
    # A folder, or s3://BUCKET/PREFIX. None is no backups.
    backup_url: str | None = None


@dataclass(frozen=True)
class Environment:
    """The GRANTLANE_* variables. Where one of the first three is None, the data folder supplies it."""

    database_url: str | None = field(repr=False)
    secret: str | None = field(repr=False)
    ops_key: str | None = field(repr=False)
    pool_size: int
    cors_origins: tuple[str, ...]
    pgbouncer: bool
    postgres_bin: Path | None
    postgres_user: str | None
    backup_url: str | None

    def settings(self, *, database_url: str, secret: str, ops_key: str, data: Path) -> Settings:
        return Settings(
            database_url=database_url,
            secret=secret,
            ops_key=ops_key,
            pool_size=self.pool_size,
            cors_origins=self.cors_origins,
            pgbouncer=self.pgbouncer,
            backup_url=None if self.backup_url == "off" else self.backup_url or str(data / "backups"),
        )


def read_environment(variables: Mapping[str, str]) -> Environment:
    """An empty variable counts as unset, which is how Compose files and shells pass on a missing one."""
    programs = _text(variables, "GRANTLANE_POSTGRES_BIN")
    return Environment(
        database_url=_database_url(variables, "GRANTLANE_DATABASE_URL"),
        secret=_text(variables, "GRANTLANE_SECRET"),
        ops_key=_text(variables, "GRANTLANE_OPS_KEY"),
        pool_size=_count(variables, "GRANTLANE_POOL_SIZE", Settings.pool_size, most=100),
        cors_origins=_origins(variables, "GRANTLANE_CORS_ORIGINS", Settings.cors_origins),
        pgbouncer=_boolean(variables, "GRANTLANE_PGBOUNCER", Settings.pgbouncer),
        postgres_bin=Path(programs) if programs else None,
        backup_url=_text(variables, "GRANTLANE_BACKUP_URL"),
        postgres_user=_text(variables, "GRANTLANE_POSTGRES_USER"),
    )


def _text(variables: Mapping[str, str], name: str) -> str | None:
    # A value read from a file often ends in a newline, which no HTTP header could carry.
    text = variables.get(name, "").strip()
    try:
        text.encode()
    except UnicodeEncodeError:
        raise SettingsError(f"{name} is not valid UTF-8") from None
    return text or None


def _database_url(variables: Mapping[str, str], name: str) -> str | None:
    url = _text(variables, name)
    if url is not None and not url.startswith(("postgresql://", "postgres://")):
        raise SettingsError(f"{name} must start with postgresql://")
    return url


def _count(variables: Mapping[str, str], name: str, default: int, most: int) -> int:
    text = _text(variables, name)
    if text is None:
        return default
    try:
        count = int(text)
    except ValueError:
        count = 0
    if not 1 <= count <= most:
        raise SettingsError(f"{name} must be a whole number from 1 to {most}, not {text!r}")
    return count


def _boolean(variables: Mapping[str, str], name: str, default: bool) -> bool:
    text = _text(variables, name)
    if text is None:
        return default
    if text.lower() not in _BOOLEANS:
        raise SettingsError(f"{name} must be true or false, not {text!r}")
    return _BOOLEANS[text.lower()]


def _origins(variables: Mapping[str, str], name: str, default: tuple[str, ...]) -> tuple[str, ...]:
    # Browsers send an origin in lower case and with no final slash; any other spelling would never match.
    listed = (_text(variables, name) or "").lower().replace(",", " ").split()
    origins = tuple(origin.removesuffix("/") for origin in listed)
    for origin in origins:
        if not _is_origin(origin):
            raise SettingsError(f"{name}: {origin!r} is not an origin such as https://game.example")
    return origins or default


def _is_origin(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    # "null" is the origin of a page opened from a file.
    return text in ("*", "null") or (bool(parts.netloc) and text == f"{parts.scheme}://{parts.netloc}")
