import pytest

from grantlane.config.mistakes import GameError
from grantlane.game.load import load_game

ITEMS = "id,name,lane,tier,grade\nsword,Sword,weapon,1,common\nmail,Mail,armor,2,rare\n"


@pytest.fixture
def load(tmp_path):
    def load(toml="", items=ITEMS):
        for name, content in (("game.toml", toml), ("items.csv", items)):
            if content is not None:
                (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_game(tmp_path)

    return load


@pytest.fixture
def mistakes(load):
    def mistakes(toml="", items=ITEMS):
        with pytest.raises(GameError) as caught:
            load(toml, items)
        return str(caught.value).splitlines()

    return mistakes
