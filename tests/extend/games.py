from pathlib import Path

from tests.support.app import TOWER_ITEMS
from tests.support.client import key

GAME = """
[currencies.gems]
premium = true
[encounters.floor-1]
[encounters.trap]
"""
FILES = {"feature.py": Path(__file__).with_name("feature.py").read_text()}


def folder_with(folder, source):
    for name, text in {"game.toml": GAME, "items.csv": TOWER_ITEMS, "feature.py": source}.items():
        (folder / name).write_text(text)
    return folder


def call(player, name, request_id=None, **args):
    body = {"epoch": player.epoch, "request_id": request_id or key(), "args": args}
    return player.request("POST", f"/api/game/{name}", body)


def notes(player):
    return player.get("/api/game/notes")["answer"]
