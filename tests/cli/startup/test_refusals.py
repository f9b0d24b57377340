"""A server that cannot start says why in one line."""

import os
import signal
import socket

import pytest

from tests.cli.startup.steps import refusal
from tests.support.server import free_port, server, wait_for


def test_a_port_that_another_program_would_share(tmp_path):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port} is already in use" in refusal(port=port, data=tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_a_port_that_a_grantlane_is_about_to_listen_on():
    # A database that never answers keeps the first one starting.
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://game@127.0.0.1:{silent.getsockname()[1]}/game"
        with server(database_url=url) as first:
            first.launch()
            wait_for((first.data / "secret").exists, "the first one to claim its port")
            # Frozen, or on a busy machine it gives up on the database before the second has started.
            os.kill(first.pid, signal.SIGSTOP)
            try:
                assert "already in use" in refusal(port=first.port)
            finally:
                first.kill(everything=True)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://game:hunter2@127.0.0.1:{port}/game", "Connection refused"),
        ("postgresql://game:hunter2/x@127.0.0.1:{port}/game", "not a valid URL"),
        ("postgresql://127.0.0.1:hunter2", "not a valid URL"),
        ("mysql://game:hunter2@127.0.0.1:{port}/game", "must start with postgresql://"),
    ],
)
def test_an_unusable_database_url_without_its_password(url, cause):
    line = refusal(database_url=url.format(port=free_port()))
    assert "GRANTLANE_DATABASE_URL" in line
    assert cause in line
    assert "hunter2" not in line


def test_a_data_folder_that_is_a_file(tmp_path):
    (tmp_path / "data").touch()
    assert str(tmp_path / "data") in refusal(data=tmp_path / "data")


def test_an_emptied_secret_is_not_replaced_in_silence(tmp_path):
    (tmp_path / "secret").touch()
    assert "secret is empty" in refusal(data=tmp_path)


def test_a_bad_game_names_its_mistake(tmp_path):
    (tmp_path / "game.toml").write_text("[limits]\nsave_bites = 5\n")
    with server(game=tmp_path) as refused:
        refused.launch()
        assert refused.wait() == 1
        assert "save_bites" in refused.log
        assert "Traceback" not in refused.log
        assert not refused.data.exists()
