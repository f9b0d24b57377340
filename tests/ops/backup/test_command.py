import io
from uuid import uuid4

import pytest

from grantlane.cli import main


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in ("GRANTLANE_DATABASE_URL", "GRANTLANE_BACKUP_URL", "GRANTLANE_BACKUP_KEYS"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("action", ["list", "verify", "restore --all"])
def test_a_mistyped_data_folder_is_named_and_not_made(tmp_path, capsys, action):
    data = tmp_path / "dtaa"
    assert main(["backup", *action.split(), "--data", str(data)]) == 1
    assert capsys.readouterr().err == f"grantlane: there are no archives in {data}/backups\n"
    assert not data.exists()


def test_archives_are_listed_and_verified_without_a_database(site, api, tmp_path, monkeypatch, capsys):
    player, data = api.player(), tmp_path / "data"
    site.back_up()
    monkeypatch.setenv("GRANTLANE_BACKUP_URL", site.backup_url)
    for action, said in (("list", player.account), ("verify", "2 sound")):
        assert main(["backup", action, "--data", str(data)]) == 0
        assert said in capsys.readouterr().out
    assert not data.exists()


@pytest.mark.parametrize(
    ("words", "typed", "asks", "restores"),
    [
        ("--all", "y\n", True, True),
        ("--all", "\n", True, False),
        ("--all", "", True, False),
        ("--all", None, False, True),
        ("--all --yes", "", False, True),
        ("--all --dry-run", "", False, True),
        ("--missing", "", False, True),
    ],
)
def test_restoring_all_asks_first_at_a_terminal(tmp_path, monkeypatch, capsys, words, typed, asks, restores):
    (folder := tmp_path / "backups/accounts" / str(uuid4())).mkdir(parents=True)
    (folder / f"20300107T000000Z-{'0' * 64}.zst").touch()
    stdin, reached = io.StringIO(typed), []
    stdin.isatty = lambda: typed is not None
    monkeypatch.setattr("sys.stdin", stdin)
    monkeypatch.setattr(
        "grantlane.cli.commands.deployment.with_service", lambda *_, **__: reached.append(1) or 0
    )
    status = main(["backup", "restore", *words.split(), "--data", str(tmp_path)])
    assert ("Go ahead?" in capsys.readouterr().err, bool(reached), status) == (
        asks,
        restores,
        int(not restores),
    )
