import pytest

from grantlane.cli import main
from grantlane.config.mistakes import GameError
from grantlane.game.load import load_game
from tests.extend.games import folder_with

START = """\
from msgspec import Struct
from sqlalchemy import *
from grantlane.extend import *
FEATURE = Feature()
"""


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def (", "line 5: is not valid Python"),
        ("del FEATURE", "must have the line `FEATURE = Feature()`"),
        ("FEATURE.table('pets')", "a table's name is own_"),
        ("FEATURE.table('own_a', per='player')", "`per` is"),
        ("FEATURE.table('own_a', Column('day', Date))", "own_a.day must be Text,"),
        ("FEATURE.table('own_a', Column('at', DateTime))", "own_a.at must be Text,"),
        ("FEATURE.table('own_a', Column('A b', Text))", "must be named with"),
        (
            "FEATURE.table('own_a', Column('n', Integer, Identity(), primary_key=True))",
            "may number itself only",
        ),
        ("FEATURE.table('own_a', Column('n', Integer, default=1))", "use `server_default`"),
        ("FEATURE.table('own_a', Column('n', Integer, ForeignKey('own_b.n')))", "no foreign key"),
        ("FEATURE.table('own_a', Column('n', Integer, unique=True))", "must include account_id"),
        ("FEATURE.table('own_a', Column('n', Integer), per='game')", "needs a primary key"),
        (
            "FEATURE.table('own_a', Column('account_id', Uuid, primary_key=True), per='game')",
            "has an account_id",
        ),
        ("@FEATURE.post\ndef a(player): ...", "line 5: raised TypeError on import: write `async def a`"),
        ("@FEATURE.post\nasync def a(player, count: int): ...", "that is a msgspec.Struct"),
        (
            "class A(Struct): realm: str\n@FEATURE.get\nasync def a(player, args: A): ...",
            "no field named realm",
        ),
        ("@FEATURE.get\nasync def a(player) -> Table: ...", "line 5: raised TypeError"),
        ("@FEATURE.get\n@FEATURE.post\nasync def a(player): ...", "two functions are named a"),
        ("@FEATURE.daily\nasync def a(): ...", "a must take 1 argument"),
        ("@FEATURE.on\nasync def a(player, won): ...", "write @FEATURE.on(Won)"),
    ],
)
def test_a_mistake_is_named_when_the_folder_is_read(tmp_path, source, told):
    with pytest.raises(GameError) as raised:
        load_game(folder_with(tmp_path, START + source))
    assert str(raised.value).startswith("feature.py: ") and told in str(raised.value)


@pytest.mark.parametrize("content", [b"raise SystemExit", b"# caf\xe9", b"#" * 2_000_000], ids=len)
def test_a_file_of_that_name_that_is_no_feature_is_left_alone(tmp_path, content):
    without = load_game(folder_with(tmp_path, ""))
    (tmp_path / "feature.py").write_bytes(content)
    assert load_game(tmp_path) == without


def test_a_feature_is_never_passed_over_for_how_it_was_typed_or_saved(tmp_path):
    source = "from grantlane import extend\r\nFEATURE = extend.Feature()\r\n"
    (folder_with(tmp_path, "") / "feature.py").write_bytes(source.encode("utf-8-sig"))
    assert load_game(tmp_path).feature_source
    (tmp_path / "feature.py").write_bytes(source.encode("utf-16"))
    with pytest.raises(GameError, match="save it with the encoding UTF-8"):
        load_game(tmp_path)


def test_check_names_a_missing_or_broken_migration(tmp_path, capsys):
    folder_with(tmp_path, START + "FEATURE.table('own_a')")
    assert main(["check", str(tmp_path)]) == 1
    assert "run `grantlane db revision`" in capsys.readouterr().err
    (tmp_path / "migrations").mkdir()
    (tmp_path / "migrations/0001_a.py").write_text("def (")
    for command in (["check"], ["db", "revision", "Next", "--game"]):
        assert main([*command, str(tmp_path)]) == 1
        assert "0001_a.py" in capsys.readouterr().err
