"""Under root, the other tests show only root's way. Without root, they all show this one."""

import os
import pwd
import shutil
import stat
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.cli.startup.steps import assert_does_the_main_job, only_as_root, was_shut_down_cleanly
from tests.support.server import running_server

ROOT = Path(__file__).parents[3]

BECOME = """
import os, sys
os.setgroups([]); os.setgid(int(sys.argv[2])); os.setuid(int(sys.argv[1]))
os.execv(sys.argv[3], sys.argv[3:])
"""


def python_for(user, environment):
    """A command that runs Python as this user. Root's own is often under a closed folder."""
    for python in (sys.executable, shutil.which("python{}.{}".format(*sys.version_info), path=os.defpath)):
        command = [sys.executable, "-c", BECOME, str(user.pw_uid), str(user.pw_gid), str(python)]
        trial = [*command, "-c", "import asyncpg, grantlane"]
        if subprocess.run(trial, env=environment, cwd="/", capture_output=True).returncode == 0:
            return command
    pytest.skip(f"{user.pw_name} can reach no Python with this checkout's packages")


@only_as_root
@pytest.mark.long
def test_a_user_with_no_home_runs_the_whole_server(open_folder):
    nobody = pwd.getpwnam("nobody")
    os.chown(open_folder, nobody.pw_uid, nobody.pw_gid)
    packages = os.pathsep.join([str(ROOT / "backend"), sysconfig.get_path("purelib")])
    environment = {"PYTHONPATH": packages, "HOME": "/nonexistent"}
    command = [*python_for(nobody, environment), "-m", "grantlane.cli"]
    with running_server(command=command, cwd=open_folder, env=environment) as running:
        assert {process.uids().real for process in running.processes()} == {nobody.pw_uid}
        assert_does_the_main_job(running.url)
        assert running.stop() == 0
        assert was_shut_down_cleanly(running.data)
        assert stat.S_IMODE(running.data.stat().st_mode) == 0o700
