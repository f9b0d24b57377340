"""Choose the PostgreSQL programs that may open a cluster."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from grantlane.base.db.embedded.cluster import Cluster
from grantlane.base.db.embedded.errors import EmbeddedError
from grantlane.base.db.embedded.install import MAJOR, install, shared_prefix
from grantlane.base.db.embedded.user import User

OLDEST_MAJOR = 15

# An installer writes the prefix into the programs, over a placeholder of 255 bytes.
_LONGEST_PREFIX = 200
# initdb hands its own path to a shell, between double quotes.
_UNSAFE_IN_PREFIX = set('"$`\\')


@dataclass(frozen=True)
class Programs:
    folder: Path
    # Known only of conda-forge's build: lz4 is a compile-time option.
    has_lz4: bool


def find_programs(cluster: Cluster, user: User, given: Path | None) -> Programs:
    if given is None:
        _require_same_major(cluster, MAJOR)
        return Programs(install(_prefix(cluster, user)), has_lz4=True)
    major = _major_of(given, user)
    if major < OLDEST_MAJOR:
        raise EmbeddedError(f"{given} holds PostgreSQL {major}; Grantlane needs {OLDEST_MAJOR} or later")
    _require_same_major(cluster, major)
    return Programs(given, has_lz4=False)


def _prefix(cluster: Cluster, user: User) -> Path:
    prefix = cluster.home / "programs"
    fits = (
        len(os.fsencode(prefix)) <= _LONGEST_PREFIX
        and str(prefix).isprintable()
        and _UNSAFE_IN_PREFIX.isdisjoint(str(prefix))
    )
    # PostgreSQL resolves its own real path, so its programs need one that its user can walk.
    return prefix if fits and user.can_enter(cluster.home) else shared_prefix()


def _major_of(folder: Path, user: User) -> int:
    for name in ("postgres", "initdb"):
        if not (folder / name).is_file():
            raise EmbeddedError(f"GRANTLANE_POSTGRES_BIN: there is no {name} in {folder}")
    found = re.search(r"\(PostgreSQL\) (\d+)", user.run([folder / "postgres", "--version"]))
    if found is None:
        raise EmbeddedError(f"GRANTLANE_POSTGRES_BIN: {folder / 'postgres'} is not PostgreSQL")
    return int(found[1])


def _require_same_major(cluster: Cluster, major: int) -> None:
    made_by = cluster.major()
    if made_by not in (None, str(major)):
        raise EmbeddedError(
            f"{cluster.folder} was made by PostgreSQL {made_by} and cannot be opened by {major}; "
            f"point GRANTLANE_POSTGRES_BIN at version {made_by}, or upgrade it with pg_upgrade"
        )
