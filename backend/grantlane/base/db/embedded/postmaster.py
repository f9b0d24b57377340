"""Start and stop PostgreSQL's main process."""

import os
import signal
import subprocess
import time
from dataclasses import dataclass

from grantlane.base.db.embedded.cluster import PORT, Cluster, path_for
from grantlane.base.db.embedded.errors import EmbeddedError, cause_in
from grantlane.base.db.embedded.files import opened
from grantlane.base.db.embedded.leftovers import vacated
from grantlane.base.db.embedded.programs import Programs
from grantlane.base.db.embedded.user import User

_LOG_BYTES = 10_000_000


@dataclass(frozen=True)
class Postmaster:
    cluster: Cluster
    programs: Programs
    user: User
    max_connections: int

    def start(self) -> subprocess.Popen[str]:
        """Return once it takes connections. There is no deadline, since crash recovery takes what it takes.

        On Linux it stops when the calling thread ends.
        """
        cluster = self.cluster
        with vacated(cluster) as lock:
            if cluster.major() is None:
                cluster.create(self.programs.folder, self.user, lock)
            if cluster.log.exists() and cluster.log.stat().st_size > _LOG_BYTES:
                cluster.log.replace(cluster.log.with_suffix(".log.1"))
            with (
                opened(cluster.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND) as log,
                path_for(self.user, cluster.folder) as (path, folder),
            ):
                log_start = os.fstat(log).st_size
                options = [f"--{name}={value}" for name, value in self._settings().items()]
                command = [str(self.programs.folder / "postgres"), "-D", path, *options]
                process = self.user.spawn(command, log, keep=[lock, folder])
        try:
            while cluster.postmaster() != (process.pid, True):
                if process.poll() is not None:
                    said = cluster.log.read_bytes()[log_start:].decode(errors="replace")
                    raise EmbeddedError(f"PostgreSQL did not start: {cause_in(said)} (see {cluster.log})")
                time.sleep(0.01)
        except BaseException:
            stop(process)
            raise
        return process

    def _settings(self) -> dict[str, str | int]:
        """These win over postgresql.conf, where the operator may tune everything else."""
        return {
            "listen_addresses": "",
            "port": PORT,
            # Relative to the cluster, so that its length and the folders above do not matter.
            "unix_socket_directories": ".",
            "unix_socket_permissions": "0700",
            "fsync": "on",
            "synchronous_commit": "on",
            "full_page_writes": "on",
            # Shrinks the whole-page images that follow each checkpoint, for little CPU.
            **({"wal_compression": "lz4"} if self.programs.has_lz4 else {}),
            "max_connections": self.max_connections,
            # Two lines every five minutes would be all that a healthy server's log holds.
            "log_checkpoints": "off",
        }


def stop(process: subprocess.Popen[str]) -> None:
    """PostgreSQL's fast shutdown: end the sessions, write a checkpoint, exit."""
    process.send_signal(signal.SIGINT)
    process.wait()
