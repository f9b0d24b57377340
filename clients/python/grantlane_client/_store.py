"""Texts by name, in an SQLite file that one process holds at a time."""

import os
import sqlite3
from contextlib import suppress

from grantlane_client._errors import GrantlaneError, failure
from grantlane_client._json import to_bytes


class Store:
    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        try:
            self._db = _open(path)
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
                raise GrantlaneError("store_locked", f"another client is using {path}") from None
            raise failure("storage_failed", f"cannot open {path}", error) from error
        self._texts = {name: text.decode() for name, text in self._db.execute("SELECT name, text FROM kept")}
        self._unwritten: set[str] = set()

    def get(self, name: str) -> str | None:
        return self._texts.get(name)

    def put(self, name: str, text: str | None) -> None:
        """It is durable after the next `flush`."""
        if text != self._texts.get(name):
            self._unwritten.add(name)
            if text is None:
                del self._texts[name]
            else:
                self._texts[name] = text

    def drop(self, prefix: str) -> None:
        for name in [name for name in self._texts if name.startswith(prefix)]:
            self.put(name, None)

    def flush(self) -> None:
        """Write all that changed, or none of it. What fails is tried again by the next flush."""
        try:
            with self._db:
                for name in self._unwritten:
                    if name in self._texts:
                        self._db.execute(
                            "REPLACE INTO kept VALUES (?, ?)", (name, to_bytes(self._texts[name]))
                        )
                    else:
                        self._db.execute("DELETE FROM kept WHERE name = ?", (name,))
        except sqlite3.Error as error:
            raise failure("storage_failed", "progress cannot be kept on this device", error) from error
        self._unwritten.clear()

    def close(self) -> None:
        self._db.close()


def _open(path: str | os.PathLike[str] | None) -> sqlite3.Connection:
    if path is not None:
        # The device id in it is a login. An existing file is left unopened: closing it would drop our lock.
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    db = sqlite3.connect(":memory:" if path is None else os.path.abspath(path), timeout=0)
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
