"""Folders and locks that behave the same under any umask and after any crash."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def make_folder(folder: Path, mode: int) -> None:
    """Create the folder and its missing parents with this mode. One that exists keeps its own."""
    if folder.is_dir():
        return
    make_folder(folder.parent, mode)
    try:
        folder.mkdir(mode)
    except FileExistsError:
        if not folder.is_dir():
            raise
    else:
        folder.chmod(mode)


def make_private_folder(folder: Path) -> None:
    # Under root, the database's user must pass through, though not list it.
    make_folder(folder, 0o711 if os.geteuid() == 0 else 0o700)


@contextmanager
def opened(path: Path, flags: int = os.O_RDWR | os.O_CREAT) -> Iterator[int]:
    descriptor = os.open(path, flags, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def try_lock(descriptor: int) -> bool:
    """The kernel holds the lock until every process that inherited the descriptor is gone."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def sync_folder(folder: Path) -> None:
    """Make a rename in this folder survive a power cut."""
    with opened(folder, os.O_RDONLY) as descriptor:
        os.fsync(descriptor)
