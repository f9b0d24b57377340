"""The released commits whose data and clients must keep working, and how to run their code.

A later release is one more entry in RELEASES. Its scripts import that release's own `tests.support`, so it
can name an earlier release's folder for as long as they run, and otherwise gets a folder of its own.
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.browser import missing
from tests.support.postgres import cached_programs

_HERE = Path(__file__).parent
_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Release:
    commit: str
    # Its last migration.
    revision: str
    # The folder of its `write_data.py`, `play_clients.py` and `embed.py`, and of its `public.txt`.
    scripts: str
    # Changes to the OpenAPI document that reach none of its clients.
    harmless: tuple[str, ...] = ()

    def file(self, name):
        return _HERE / self.scripts / name

    def unpack(self, tree):
        command = ["git", "-C", _HERE.parent.parent, "archive", self.commit]
        try:
            archive = subprocess.run(command, capture_output=True, check=True).stdout
        except (OSError, subprocess.CalledProcessError):
            missing(
                f"Upgrade tests run the code of commit {self.commit[:7]}, so they need git and a clone "
                "that has it. In a shallow clone: `git fetch --unshallow`"
            )
        tree.mkdir()
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)

    def run(self, tree, script, *arguments):
        """Run a script with the release's code, from `tree`, and today's dependencies."""
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GRANTLANE_") or name == "GRANTLANE_TEST_CHROMIUM"
        }
        env["GRANTLANE_POSTGRES_BIN"] = str(cached_programs())
        env["PYTHONPATH"] = os.pathsep.join(str(tree / each) for each in ("backend", "clients/python", ""))
        done = subprocess.run(
            [sys.executable, _HERE / "run_released.py", self.file(script), *arguments],
            cwd=tree,
            env=env,
            capture_output=True,
            text=True,
            timeout=_PATIENCE_SECONDS,
        )
        assert done.returncode == 0, f"{script} failed on {self.commit[:7]}:\n{done.stdout}{done.stderr}"


RELEASES = [
    Release(
        "f0b811efff3c5060d59234f86c2932e80d52814d",
        "0008",
        "f0b811e",
        harmless=(
            # Only for a version that is asked for by `ver` or `at`, which it did not take.
            "GET /api/ops/version answer.id may now be null",
            "GET /api/ops/version answer.kept_at may now be null",
            # Only for a refund that comes before its payment, which it refused.
            "POST /api/ops/refunds answer.account_id may now be null",
        ),
    )
]
