"""The ways to get at a data folder's database."""

import os
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from grantlane.base.db.embedded.address import database_url, remove_link, socket_folder
from grantlane.base.db.embedded.cluster import SOCKET, Cluster
from grantlane.base.db.embedded.errors import EmbeddedError, FolderInUseError
from grantlane.base.db.embedded.files import make_private_folder, opened, try_lock
from grantlane.base.db.embedded.install import install, shared_prefix
from grantlane.base.db.embedded.postmaster import Postmaster
from grantlane.base.db.embedded.programs import find_programs
from grantlane.base.db.embedded.supervisor import supervised
from grantlane.base.db.embedded.user import choose_user

# Beyond what the caller asks for: migrations, other commands, and an operator's psql.
_SPARE_CONNECTIONS = 30
_PATIENCE_SECONDS = 60


@contextmanager
def own_database(
    data: Path, *, connections: int = 0, programs: Path | None = None, user: str | None = None
) -> Iterator[str]:
    """Run the data folder's database, creating it if need be, and yield its URL.

    `programs` is a folder of PostgreSQL binaries to use in place of an install; `user` matters only to root.
    """
    cluster = _cluster_in(data)
    make_private_folder(cluster.home)
    with opened(cluster.owner_lock) as lock:
        if not try_lock(lock):
            owner = os.pread(lock, 20, 0).decode().strip() or "unknown"
            raise FolderInUseError(f"{cluster.home.parent} is in use by another Grantlane (process {owner})")
        os.ftruncate(lock, 0)
        os.pwrite(lock, b"%d\n" % os.getpid(), 0)
        runs_as = choose_user(cluster.folder, user)
        found = find_programs(cluster, runs_as, programs.absolute() if programs else None)
        url = database_url(cluster)
        try:
            with supervised(Postmaster(cluster, found, runs_as, connections + _SPARE_CONNECTIONS)):
                yield url
        finally:
            remove_link(cluster)


@contextmanager
def reach_database(data: Path, *, programs: Path | None = None, user: str | None = None) -> Iterator[str]:
    """Yield the URL of an existing database: the running server's, or one started for this block alone."""
    cluster = _cluster_in(data)
    if cluster.major() is None:
        raise EmbeddedError(f"there is no database in {data}")
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with ExitStack() as stack:
        url = None
        while url is None:
            try:
                url = stack.enter_context(own_database(data, programs=programs, user=user))
            except FolderInUseError:
                if _answers(cluster):
                    url = database_url(cluster)
                elif time.monotonic() > deadline:
                    raise
                else:
                    time.sleep(0.05)  # its owner is starting or stopping
        yield url


@contextmanager
def scratch_database(*, connections: int = 0) -> Iterator[str]:
    """Yield the URL of an empty database that lasts for this block."""
    with (
        tempfile.TemporaryDirectory(prefix="grantlane-") as data,
        own_database(Path(data), connections=connections, programs=install(shared_prefix())) as url,
    ):
        yield url


def _cluster_in(data: Path) -> Cluster:
    return Cluster((data / "postgres").resolve())


def _answers(cluster: Cluster) -> bool:
    _, ready = cluster.postmaster()
    with socket.socket(socket.AF_UNIX) as probe:
        return ready and probe.connect_ex(str(socket_folder(cluster) / SOCKET)) == 0
