"""The realms that have come up in this run. They are kept on disk, so that memory stays flat."""

import json
import sqlite3
from hashlib import sha256

from grantlane.ops.importer.rows import Row


class Seen:
    def __init__(self) -> None:
        # With no name, SQLite uses a temporary file, and deletes it.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE seen (key BLOB PRIMARY KEY) WITHOUT ROWID")

    def is_first(self, row: Row) -> bool:
        key = sha256(json.dumps([row.id, row.realm]).encode()).digest()[:16]
        return self._db.execute("INSERT OR IGNORE INTO seen VALUES (?)", [key]).rowcount == 1

    def close(self) -> None:
        self._db.close()
