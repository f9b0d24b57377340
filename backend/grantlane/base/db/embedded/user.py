"""The system user that runs PostgreSQL, which refuses to run as root."""

import os
import pwd
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen

from grantlane.base.db.embedded.children import on_parent_death
from grantlane.base.db.embedded.errors import EmbeddedError, cause_in

# `nobody` comes last because unrelated services may share it.
_CANDIDATES = ("postgres", "_postgres", "nobody")

# Built from nothing, so that neither our secrets nor a stray PGDATA or locale reach the database.
_ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}


@dataclass(frozen=True)
class User:
    name: str
    uid: int
    gid: int

    @property
    def is_another(self) -> bool:
        return self.uid != os.geteuid()

    def spawn(
        self, command: Sequence[str | Path], output: int, keep: Sequence[int] = (), stdin: int = DEVNULL
    ) -> Popen[str]:
        """Start a program that writes to `output` and inherits the descriptors in `keep`."""
        return Popen(
            command,
            stdin=stdin,
            stdout=output,
            stderr=STDOUT,
            encoding="utf-8",
            errors="replace",
            env=_ENVIRONMENT,
            cwd="/",
            pass_fds=keep,
            user=self.uid if self.is_another else None,
            group=self.gid if self.is_another else None,
            extra_groups=[] if self.is_another else None,
            # Ctrl-C must not stop the database under requests that are still finishing.
            start_new_session=True,
            # To PostgreSQL, SIGINT means a clean shutdown that waits for no client.
            preexec_fn=on_parent_death(signal.SIGINT),
        )

    def run(self, command: Sequence[str | Path], keep: Sequence[int] = (), feed: str = "") -> str:
        """Run a program to its end and return what it printed."""
        try:
            child = self.spawn(command, PIPE, keep, stdin=PIPE)
        except OSError as error:
            raise EmbeddedError(f"user {self.name} cannot run {command[0]}: {error.strerror}") from error
        with child:
            try:
                output, _ = child.communicate(feed)
            except BaseException:
                child.terminate()
                raise
        if child.returncode != 0:
            raise EmbeddedError(f"{command[0]} failed: {cause_in(output)}")
        return output

    def can_enter(self, folder: Path) -> bool:
        if not self.is_another:
            return True
        # Asking as that user accounts for ACLs and for every folder on the way.
        with self.spawn(["test", "-x", folder], DEVNULL) as child:
            return child.wait() == 0


def choose_user(cluster: Path, wanted: str | None) -> User:
    """Whoever runs Grantlane or, for root, the cluster's owner or the first usable system user."""
    me = os.geteuid()
    owner = cluster.stat().st_uid if cluster.exists() else None
    if me != 0:
        user = _by_id(me)
    elif wanted is None and owner:
        user = _by_id(owner)
    else:
        user = _first_unprivileged((wanted,) if wanted else _CANDIDATES)
    if owner is not None and owner != user.uid:
        raise EmbeddedError(
            f"{cluster} belongs to {_by_id(owner).name}, but PostgreSQL would run as {user.name}; "
            f"hand it over with chown -R {user.name}"
        )
    return user


def _first_unprivileged(names: Sequence[str]) -> User:
    for name in names:
        try:
            entry = pwd.getpwnam(name)
        except KeyError:
            continue
        if entry.pw_uid != 0:
            return User(name, entry.pw_uid, entry.pw_gid)
    raise EmbeddedError(
        f"PostgreSQL cannot run as root, and there is no unprivileged user called {' or '.join(names)}; "
        "name one in GRANTLANE_POSTGRES_USER"
    )


def _by_id(uid: int) -> User:
    try:
        entry = pwd.getpwuid(uid)
    except KeyError:
        return User(str(uid), uid, uid)
    return User(entry.pw_name, uid, entry.pw_gid)
