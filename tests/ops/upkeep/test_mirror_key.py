import pytest

from grantlane.cli import main
from grantlane.config.mistakes import GameError
from tests.support.app import game_of


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('currencies.gold.mirror = "gold"', "is not a path"),
        ('currencies.gold.mirror = "/purse/*"', "single place"),
        ("currencies.gold.mirror = true", "a quoted path"),
        ('currencies.gold.mirror = "/grantAck/through"', "overlaps the ack"),
        ('currencies.gold.mirror = "/a"\ncurrencies.dust.mirror = "/a"', 'the mirror of "gold"'),
        ('currencies.m = { account_wide = true, mirror = "/m" }\nstarter.currency.m = 1', "would pay again"),
    ],
)
def test_a_mistake_is_named(toml, cause):
    with pytest.raises(GameError, match=cause):
        game_of(toml)


def test_check_and_diff_cover_it(tmp_path, capsys):
    old, new, save = tmp_path / "old", tmp_path / "new", tmp_path / "save.json"
    for folder, toml in ((old, ""), (new, 'currencies.gold.mirror = "/gold"')):
        folder.mkdir()
        (folder / "game.toml").write_text(toml)
    save.write_text('{"Gold": 1}')
    assert main(["check", str(new), "--save", str(save)]) == 1
    main(["diff", str(old), str(new)])
    said = capsys.readouterr().out
    assert "mirrors: gold at /gold" in said and 'did you mean "Gold"' in said and "mirrored at /gold" in said
