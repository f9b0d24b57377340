"""Clear what a killed server or a killed PostgreSQL left in a cluster."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from grantlane.base.db.embedded.cluster import SOCKET, Cluster
from grantlane.base.db.embedded.errors import EmbeddedError
from grantlane.base.db.embedded.files import opened, try_lock

# Long enough for a shutdown checkpoint on a slow disk.
_PATIENCE_SECONDS = 60


@contextmanager
def vacated(cluster: Cluster) -> Iterator[int]:
    """Wait until no PostgreSQL process uses the cluster, and yield the lock for the next ones to inherit.

    Only the holder of the owner lock may call this.
    """
    with opened(cluster.process_lock) as lock:
        if not try_lock(lock):
            _stop_orphans(cluster, lock)
        elif stranger := _live_postmaster(cluster):
            raise EmbeddedError(
                f"a PostgreSQL that Grantlane did not start (process {stranger.pid}) is using "
                f"{cluster.folder}; stop it first"
            )
        # PostgreSQL takes these for live when their process id is a zombie's or has been reused,
        # which is the usual case when a container restarts.
        cluster.pid_file.unlink(missing_ok=True)
        (cluster.folder / f"{SOCKET}.lock").unlink(missing_ok=True)
        yield lock


def _stop_orphans(cluster: Cluster, lock: int) -> None:
    # Backends whose postmaster died leave by themselves.
    if orphan := _live_postmaster(cluster):
        with suppress(psutil.NoSuchProcess):
            orphan.send_signal(signal.SIGINT)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not try_lock(lock):
        if time.monotonic() > deadline:
            raise EmbeddedError(f"PostgreSQL processes of an earlier run are still using {cluster.folder}")
        time.sleep(0.02)


def _live_postmaster(cluster: Cluster) -> psutil.Process | None:
    pid, _ = cluster.postmaster()
    if pid is None:
        return None
    try:
        process = psutil.Process(pid)
        if (
            process.status() == psutil.STATUS_ZOMBIE
            or process.name() not in ("postgres", "postmaster")
            or process.uids().real != cluster.folder.stat().st_uid
        ):
            return None
        # Root in a container may not look at another user's process; then the match so far must do.
        with suppress(psutil.AccessDenied):
            if process.cwd() != str(cluster.folder):
                return None
    except (psutil.NoSuchProcess, psutil.AccessDenied):
        return None
    return process
