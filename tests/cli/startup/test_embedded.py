"""The embedded database by itself, as commands other than `serve` use it."""

import os
import pwd
import stat
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from grantlane.base.db.embedded import EmbeddedError, own_database, reach_database
from grantlane.base.db.embedded.address import socket_folder
from grantlane.base.db.embedded.cluster import Cluster
from grantlane.base.db.embedded.user import choose_user
from tests.cli.startup.steps import only_as_root, postmaster, was_shut_down_cleanly
from tests.support.postgres import cached_programs, query
from tests.support.server import wait_for


def own(data, **options):
    return own_database(data, programs=cached_programs(), **options)


def test_a_long_relative_odd_path_in_a_closed_folder_under_a_hostile_environment(tmp_path, monkeypatch):
    tmp_path.chmod(0o700)
    monkeypatch.chdir(tmp_path)
    for name, value in {"LC_ALL": "xx_XX.ISO-8859-1", "PGPORT": "1", "PGDATA": "/nowhere"}.items():
        monkeypatch.setenv(name, value)
    data = Path('my game\'s "data", 100% $HOME & é', "x" * 200, "y" * 100)
    with own_database(data) as url:
        assert query(url, "SHOW server_encoding") == [("UTF8",)]
        assert query(url, "SELECT length($1::text)", "勇者") == [(2,)]
        assert postmaster(data).uids().real != 0

        link = socket_folder(Cluster((data / "postgres").resolve()))
        link.unlink()
        wait_for(link.exists, "the socket's link to be mended")
        assert query(url, "SELECT 1") == [(1,)]
    assert not link.is_symlink()
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


def test_a_stopped_and_moved_data_folder_can_be_reached(tmp_path):
    with own(tmp_path / "here") as url:
        query(url, "CREATE TABLE kept AS SELECT 7 AS n")
    moved = (tmp_path / "here").rename(tmp_path / "there")
    with reach_database(moved, programs=cached_programs()) as url:
        assert query(url, "SELECT n FROM kept") == [(7,)]
    assert was_shut_down_cleanly(moved)


def test_reaching_creates_no_database(tmp_path):
    with pytest.raises(EmbeddedError, match="there is no database"), reach_database(tmp_path):
        pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("given", [True, False], ids=["given programs", "own programs"])
def test_another_major_version_is_left_untouched(tmp_path, given):
    cluster = tmp_path / "postgres/cluster"
    user = choose_user(cluster, None)
    cluster.mkdir(parents=True)
    os.chown(cluster, user.uid, -1)
    (cluster / "PG_VERSION").write_text("14\n")
    programs = cached_programs() if given else None
    with (
        pytest.raises(EmbeddedError, match="made by PostgreSQL 14"),
        own_database(tmp_path, programs=programs),
    ):
        pass
    assert [file.name for file in cluster.iterdir()] == ["PG_VERSION"]


def test_a_folder_without_the_programs_is_named(tmp_path):
    with (
        pytest.raises(EmbeddedError, match="there is no postgres in"),
        own_database(tmp_path, programs=tmp_path),
    ):
        pass


def test_a_failed_start_quotes_postgresql(tmp_path):
    with own(tmp_path):
        pass
    with (tmp_path / "postgres/cluster/postgresql.conf").open("a") as file:
        file.write("shared_buffers = plenty\n")
    with pytest.raises(EmbeddedError, match=r"did not start.*postgresql\.conf"), own(tmp_path):
        pass


@contextmanager
def started_by_hand(data):
    cluster = Cluster(data / "postgres")
    command = [cached_programs() / "postgres", "-D", cluster.folder, "-k", ".", "-h", ""]
    with choose_user(cluster.folder, None).spawn(command, subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: cluster.postmaster() == (process.pid, True), "PostgreSQL")
            yield process
        finally:
            process.terminate()


def test_a_postgresql_started_by_hand_is_left_alone(open_folder):
    with own(open_folder):
        pass
    with started_by_hand(open_folder) as process:
        with pytest.raises(EmbeddedError, match="that Grantlane did not start"), own(open_folder):
            pass
        assert postmaster(open_folder).pid == process.pid


@only_as_root
@pytest.mark.parametrize("name", ["root", "no-such-user"])
def test_root_needs_an_existing_unprivileged_user(tmp_path, name):
    with pytest.raises(EmbeddedError, match="no unprivileged user"), own(tmp_path, user=name):
        pass


@only_as_root
def test_root_keeps_to_the_user_that_owns_the_cluster(tmp_path):
    with own(tmp_path, user="daemon"):
        pass
    with own(tmp_path):
        assert postmaster(tmp_path).username() == "daemon"


# It gives up root only after its imports, since root's Python is often closed to other users.
AS_NOBODY = """
import os, pathlib, sys
from grantlane.base.db.embedded import own_database
os.setgroups([]); os.setgid(int(sys.argv[2])); os.setuid(int(sys.argv[1]))
with own_database(pathlib.Path(sys.argv[3]), programs=pathlib.Path(sys.argv[4])) as url:
    print(url, flush=True)
    sys.stdin.read()
"""


@only_as_root
def test_it_also_runs_without_root(open_folder):
    nobody = pwd.getpwnam("nobody")
    os.chown(open_folder, nobody.pw_uid, nobody.pw_gid)
    data = open_folder / "data"
    arguments = [str(nobody.pw_uid), str(nobody.pw_gid), data, cached_programs()]
    with subprocess.Popen(
        [sys.executable, "-c", AS_NOBODY, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as owner:
        assert query(owner.stdout.readline().strip(), "SELECT 1") == [(1,)]
        assert postmaster(data).username() == "nobody"
    assert owner.returncode == 0
    assert stat.S_IMODE(data.stat().st_mode) == 0o700
