"""The device's logins once more, in a small file beside the store, so that a broken store costs no account."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path


class Spare:
    def __init__(self, store: Path | None) -> None:
        self._path = Path(f"{store}.login") if store else None
        self._written: str | None = None

    def read(self) -> tuple[str | None, bool]:
        """The logins, and whether the store was failing when they were written."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            if self._path:
                self._written = self._path.read_text()
                spare = json.loads(self._written)
                return spare["profiles"], spare["is_ahead"]
        return None, False

    def write(self, profiles: str | None, *, is_ahead: bool) -> None:
        """A failure is left for the store to report, and the next call tries again."""
        text = json.dumps({"profiles": profiles, "is_ahead": is_ahead})
        with suppress(OSError):
            if self._path and not (text == self._written and self._path.exists()):
                _replace(self._path, text)
                self._written = text


def _replace(path: Path, text: str) -> None:
    # Only its owner can read a file from `mkstemp`.
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name)
    try:
        with open(handle, "w") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
