"""Put conda-forge's PostgreSQL on this machine, once."""

import fcntl
import logging
import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grantlane.base.db.embedded.children import on_parent_death
from grantlane.base.db.embedded.errors import EmbeddedError, cause_in
from grantlane.base.db.embedded.files import make_folder, opened

log = logging.getLogger("grantlane")

MAJOR = 17


def shared_prefix() -> Path:
    """Where the programs go when a data folder cannot hold them. Root's home is closed to other users."""
    cache = Path("/var/cache/grantlane") if os.geteuid() == 0 else _user_cache()
    return cache / f"postgresql-{MAJOR}"


def install(prefix: Path) -> Path:
    """Return the folder of PostgreSQL's programs under `prefix`, installing them if need be."""
    # Written last, so that an interrupted install is done again. It names the place and the platform,
    # because the programs hold their own path and a data folder may be moved.
    receipt = prefix / "installed"
    expected = os.fsencode(f"{MAJOR} {sys.platform} {platform.machine()} {prefix}\n")
    make_folder(prefix.parent, 0o755)
    with opened(prefix.with_name(f"{prefix.name}.lock")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (receipt.exists() and receipt.read_bytes() == expected):
            log.info("Installing PostgreSQL %d from conda-forge in %s", MAJOR, prefix)
            receipt.unlink(missing_ok=True)
            if prefix.exists():
                shutil.rmtree(prefix)
            _download(prefix, lock)
            receipt.write_bytes(expected)
    return prefix / "bin"


def _download(prefix: Path, lock: int) -> None:
    with _package_cache(prefix.parent) as cache:
        module = "grantlane.base.db.embedded.download"
        done = subprocess.run(
            [sys.executable, "-P", "-m", module, prefix, cache, f"postgresql {MAJOR}.*"],
            capture_output=True,
            text=True,
            errors="replace",
            umask=0o022,  # the database's user must be able to read the programs
            pass_fds=[lock],
            preexec_fn=on_parent_death(signal.SIGKILL),
        )
    if done.returncode != 0:
        raise EmbeddedError(
            f"cannot install PostgreSQL from conda-forge ({cause_in(done.stderr)}); "
            "without a network, set GRANTLANE_POSTGRES_BIN or GRANTLANE_DATABASE_URL"
        )


@contextmanager
def _package_cache(spare: Path) -> Iterator[Path]:
    """The user's cache, or a throwaway one for a service account that has no home."""
    cache = _user_cache() / "conda"
    with suppress(OSError):
        make_folder(cache, 0o700)
    if os.access(cache, os.W_OK):
        yield cache
    else:
        with tempfile.TemporaryDirectory(prefix="download-", dir=spare) as folder:
            yield Path(folder)


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")).absolute() / "grantlane"
