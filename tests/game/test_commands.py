import pytest

from grantlane.game.commands import check, init
from grantlane.game.load import load_game


def test_the_starter_is_valid_and_its_first_win_drops_an_item(tmp_path, capsys):
    folder = tmp_path / "new" / "game"
    assert init(folder) == 0
    assert check(folder) == 0
    assert "attrs: power (whole numbers)" in capsys.readouterr().out
    game = load_game(folder)
    assert game.inventory.authority == "server"
    [table] = game.encounters["floor-1"].first_drops
    assert all(entry.item for entry in game.drops[table].entries)


@pytest.mark.parametrize("name", ["game.toml", "items.csv"])
def test_init_leaves_a_folder_in_use_alone(tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    assert init(tmp_path) == 1
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "mine"}
    assert name in capsys.readouterr().err


def test_init_on_a_file(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert init(tmp_path / "file") == 1
    assert "Cannot write" in capsys.readouterr().err


def test_check_prints_each_mistake(tmp_path, capsys):
    (tmp_path / "game.toml").write_text("[limits]\nrealms = 0\nrelms = 1")
    assert check(tmp_path) == 1
    said = capsys.readouterr().err
    assert "limits.realms" in said and "limits.relms" in said and "2 mistakes" in said


def test_check_shows_what_is_valid_but_may_be_unmeant(tmp_path, capsys):
    (tmp_path / "game.toml").write_text("[drops.t]\nentries = [{ currency = { gold = 1, glod = 1 } }]")
    assert check(tmp_path) == 0
    said = capsys.readouterr().out
    assert "currencies: glod, gold" in said and "nothing rolls t" in said
