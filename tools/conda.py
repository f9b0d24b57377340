"""Programs from conda-forge, installed once for each user."""

import fcntl
import subprocess
import sys
import tempfile
from pathlib import Path

from grantlane.base.db.embedded.files import make_folder, opened
from grantlane.base.db.embedded.install import shared_prefix


def program(package: str, name: str) -> Path:
    prefix = shared_prefix().with_name(package)
    make_folder(prefix.parent, 0o755)
    with opened(prefix.with_name(f"{package}.lock")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "installed").exists():
            with tempfile.TemporaryDirectory(prefix="download-", dir=prefix.parent) as cache:
                module = "grantlane.base.db.embedded.download"
                subprocess.run([sys.executable, "-m", module, prefix, cache, package], check=True)
            (prefix / "installed").touch()
    return prefix / "bin" / name
