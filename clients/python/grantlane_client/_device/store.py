"""Texts by name, in memory and in an SQLite file that one process holds at a time."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from grantlane_client._errors import GrantlaneError, failure
from grantlane_client._json import to_bytes


class Store:
    """A file that cannot be opened may hold unsent progress, or be no store at all, so it is left alone."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self.path = None if path is None else Path(os.path.abspath(path))
        self.is_new = not (self.path and os.path.exists(self.path))
        self._db: sqlite3.Connection | None = None
        self._unopened: GrantlaneError | None = None
        self._texts: dict[str, str] = {}
        self._unwritten: set[str] = set()
        if self.path is None:
            return
        try:
            self._db = _open(self.path)
            self._texts = _read(self._db)
        except (OSError, sqlite3.Error) as error:
            self.close()
            if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
                raise GrantlaneError("store_locked", f"another client is using {path}") from None
            self._unopened = failure("storage_failed", f"cannot open {path}", error)
            self._texts = _salvage(self.path)

    @property
    def is_deleted(self) -> bool:
        """SQLite would go on writing to a file that has no name any more."""
        return self.path is not None and not self._unopened and not os.path.exists(self.path)

    def get(self, name: str) -> str | None:
        return self._texts.get(name)

    def names(self, prefix: str = "") -> list[str]:
        return [name for name in self._texts if name.startswith(prefix)]

    def put(self, name: str, text: str | None) -> None:
        """It is durable after the next `flush`."""
        if text != self._texts.get(name):
            self._unwritten.add(name)
            if text is None:
                del self._texts[name]
            else:
                self._texts[name] = text

    def drop(self, prefix: str) -> None:
        for name in self.names(prefix):
            self.put(name, None)

    def flush(self) -> None:
        """Write all that changed, or none of it. What fails is tried again by the next flush."""
        if self._unopened:
            raise self._unopened.with_traceback(None)
        try:
            if self.path:
                self._write(self._connection(self.path))
        except (OSError, sqlite3.Error) as error:
            raise failure("storage_failed", "progress cannot be kept on this device", error) from error
        self._unwritten.clear()

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def _connection(self, path: Path) -> sqlite3.Connection:
        if self._db is None or self.is_deleted:
            self.close()
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = _open(path)
            self._unwritten |= self._texts.keys()
        return self._db

    def _write(self, db: sqlite3.Connection) -> None:
        with db:
            for name in self._unwritten:
                if name in self._texts:
                    db.execute("REPLACE INTO kept VALUES (?, ?)", (name, to_bytes(self._texts[name])))
                else:
                    db.execute("DELETE FROM kept WHERE name = ?", (name,))


def _open(path: Path) -> sqlite3.Connection:
    # The device id in it is a login. An existing file is left unopened: closing it would drop our lock.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    db = sqlite3.connect(path, timeout=0)
    try:
        db.executescript("""
            PRAGMA locking_mode = EXCLUSIVE;
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS kept (name TEXT PRIMARY KEY, text BLOB NOT NULL);
            COMMIT;
        """)
    except sqlite3.Error:
        db.close()
        raise
    return db


def _read(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT name, CAST(text AS TEXT) FROM kept"))


def _salvage(path: Path) -> dict[str, str]:
    """What a file holds that can be read and not written. Only after a crash is there a log to read with it."""
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as db:
        return _read(db)
    return {}
