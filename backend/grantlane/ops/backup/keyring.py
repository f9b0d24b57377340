"""Encryption, in the age format, so that the `age` command can read an archive too."""

from collections.abc import Sequence
from typing import IO

import pyrage
from pyrage.x25519 import Identity

from grantlane.ops.backup.errors import BackupError, BadArchive
from grantlane.ops.backup.names import KEY_LENGTH, Name


def new_key() -> tuple[str, str]:
    """The secret key, and its public one."""
    identity = Identity.generate()
    return str(identity), str(identity.to_public())


class Keyring:
    """A key goes by its tag, the end of its public key, which is no secret."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._identities = {
            str(each.to_public())[-KEY_LENGTH:]: each for each in map(Identity.from_str, keys)
        }
        # Of the key that encrypts. Empty if there is none.
        self.tag = next(iter(self._identities), "")

    def opens(self, name: Name) -> bool:
        return not name.key or name.key in self._identities

    def require(self, name: Name) -> None:
        if not self.opens(name):
            lack = "does not hold it" if self._identities else "is not set"
            raise BackupError(
                f"{name.path} is encrypted for the key whose public key ends in {name.key}, "
                f"and GRANTLANE_BACKUP_KEYS {lack}"
            )

    def encrypt(self, plain: IO[bytes], sealed: IO[bytes]) -> None:
        plain.seek(0)
        watched = _Watched(sealed)
        try:
            pyrage.encrypt_io(plain, watched, [self._identities[self.tag].to_public()])
        finally:
            watched.raise_any()

    def decrypt(self, name: Name, sealed: IO[bytes], plain: IO[bytes]) -> None:
        sealed.seek(0)
        watched = _Watched(plain)
        try:
            pyrage.decrypt_io(sealed, watched, [self._identities[name.key]])
        except (pyrage.DecryptError, OSError):
            raise BadArchive(f"{name.path} is damaged: its key does not decrypt it") from None
        finally:
            watched.raise_any()


class _Watched:
    """pyrage drops the error of its last write, so a full disk would pass for success."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._error: OSError | None = None

    def write(self, data: bytes) -> int:
        try:
            return self._file.write(data)
        except OSError as error:
            self._error = error
            raise

    def flush(self) -> None:
        """The file's next reader does that."""

    def raise_any(self) -> None:
        if self._error:
            raise self._error from None
