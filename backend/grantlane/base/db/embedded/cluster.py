"""PostgreSQL's files in a data folder, and their creation."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grantlane.base.db.embedded.errors import EmbeddedError
from grantlane.base.db.embedded.files import opened, sync_folder
from grantlane.base.db.embedded.user import User

ROLE = "grantlane"
DATABASE = "grantlane"
# Only part of the socket's name: nothing listens on TCP.
PORT = 5432
SOCKET = f".s.PGSQL.{PORT}"


@dataclass(frozen=True)
class Cluster:
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / "cluster"

    @property
    def log(self) -> Path:
        return self.home / "postgres.log"

    @property
    def owner_lock(self) -> Path:
        """Held by the Grantlane process that runs the database."""
        return self.home / "owner.lock"

    @property
    def process_lock(self) -> Path:
        """Inherited by every PostgreSQL process, so it is free only when the last one is gone."""
        return self.home / "processes.lock"

    @property
    def pid_file(self) -> Path:
        return self.folder / "postmaster.pid"

    def major(self) -> str | None:
        """The version that made the cluster, or None before there is one."""
        if not self.folder.exists():
            return None
        try:
            return (self.folder / "PG_VERSION").read_text(errors="replace").strip()
        except FileNotFoundError:
            raise EmbeddedError(f"{self.folder} has no PG_VERSION; restore it or move it away") from None

    def postmaster(self) -> tuple[int | None, bool]:
        """The process id that PostgreSQL last wrote down, and whether it said that it is ready."""
        try:
            lines = self.pid_file.read_bytes().splitlines()
        except FileNotFoundError:
            return None, False
        pid = int(lines[0]) if lines and lines[0].isdigit() else None
        return pid, len(lines) > 7 and lines[7].strip() == b"ready"

    def create(self, programs: Path, user: User, lock: int) -> None:
        """Build the cluster aside and rename it, so that one which exists is always complete."""
        draft = self.home / "cluster.new"
        if draft.exists():
            shutil.rmtree(draft)
        draft.mkdir(0o700)
        if user.is_another:
            os.chown(draft, user.uid, user.gid)
        with path_for(user, draft) as (path, descriptor):
            keep = [lock, descriptor]
            options = [
                f"--username={ROLE}",
                "--encoding=UTF8",
                # Byte order never changes with a C library upgrade, which would corrupt text indexes.
                "--locale=C",
                "--data-checksums",
                # The socket sits inside the cluster's 0700 folder: whoever reaches it can read the files.
                "--auth-local=trust",
                "--auth-host=reject",
            ]
            user.run([programs / "initdb", "-D", path, *options], keep)
            user.run(
                [programs / "postgres", "--single", "-D", path, "-c", "exit_on_error=on", "postgres"],
                keep,
                feed=f"CREATE DATABASE {DATABASE}\n",
            )
        draft.rename(self.folder)
        sync_folder(self.home)


@contextmanager
def path_for(user: User, folder: Path) -> Iterator[tuple[str, int]]:
    """A path by which `user` reaches a folder of its own, and a descriptor that its process must inherit.

    Under a folder such as /root, the user cannot walk the real path. It can start from a descriptor
    that we opened, which gives it that one folder and loosens nothing above.
    """
    with opened(folder, os.O_RDONLY) as descriptor:
        if user.can_enter(folder):
            yield str(folder), descriptor
        elif os.path.isdir("/proc/self/fd"):
            yield f"/proc/self/fd/{descriptor}", descriptor
        else:
            raise EmbeddedError(f"user {user.name} cannot reach {folder}; choose another --data")
