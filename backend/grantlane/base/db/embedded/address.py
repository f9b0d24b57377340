"""The URL of a cluster's socket."""

import hashlib
import os
import stat
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from grantlane.base.db.embedded.cluster import DATABASE, PORT, ROLE, SOCKET, Cluster
from grantlane.base.db.embedded.errors import EmbeddedError

# A socket's path holds 103 bytes on macOS and 107 on Linux.
_LONGEST_SOCKET = 103


def database_url(cluster: Cluster) -> str:
    # The port is spelled out so that a PGPORT in the environment cannot change the socket's name.
    return f"postgresql://{ROLE}@/{DATABASE}?host={quote(str(socket_folder(cluster)))}&port={PORT}"


def socket_folder(cluster: Cluster) -> Path:
    """The cluster's folder, or a short link to it when clients could not use its path."""
    link = _link(cluster)
    if link is None:
        return cluster.folder
    link.parent.mkdir(0o700, exist_ok=True)
    # Anyone can create names in /tmp, and a planted link would be handed every query.
    found = link.parent.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
        raise EmbeddedError(f"{link.parent} is not this user's private folder; remove it")
    with suppress(FileExistsError):
        link.symlink_to(cluster.folder)
    return link


def remove_link(cluster: Cluster) -> None:
    if link := _link(cluster):
        link.unlink(missing_ok=True)


def _link(cluster: Cluster) -> Path | None:
    path = str(cluster.folder / SOCKET)
    # To a client, a comma separates two hosts.
    if len(os.fsencode(path)) <= _LONGEST_SOCKET and "," not in path and path.isascii():
        return None
    # Not TMPDIR, which may itself be long.
    return Path(f"/tmp/grantlane-{os.geteuid()}") / hashlib.sha256(os.fsencode(path)).hexdigest()[:24]
