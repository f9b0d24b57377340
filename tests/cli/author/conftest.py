import json
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

from grantlane.cli import main

SAMPLES = Path(__file__).resolve().parents[4] / "shared" / "samples" / "saves"


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    def line(self, *words):
        """The one line that holds all of these, with its padding closed up."""
        [line] = [line for line in self.out.splitlines() if all(word in line for word in words)]
        return " ".join(line.split())


@pytest.fixture
def run(capsys):
    def run(*arguments):
        return Ran(main(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture
def folder(tmp_path):
    numbers = count()

    def folder(toml="", items=None, rules=None):
        path = tmp_path / f"game-{next(numbers)}"
        path.mkdir()
        for name, text in (("game.toml", toml), ("items.csv", items), ("rules.py", rules)):
            if text is not None:
                (path / name).write_text(text, encoding="utf-8")
        return path

    return folder


@pytest.fixture
def save(tmp_path):
    numbers = count()

    def save(data):
        path = tmp_path / f"save-{next(numbers)}.json"
        path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        return path

    return save


@pytest.fixture
def sample():
    def sample(name):
        if not (path := SAMPLES / f"{name}.json").exists():
            pytest.skip(f"no {path.name} in ../shared/samples/saves, beside the repository")
        return path

    return sample
