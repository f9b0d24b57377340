"""A real game's save, played on by changing some of its numbers."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any

from grantlane.base.document.pointer import Path, spell
from tools.bench.tower_save import Json

# Nothing says which values that game changes between saves. These many are drawn from all over the save,
# which is harder on parts than a real game's habits would be.
CHANGED = 14


class RealSave:
    def __init__(self, dice: Random, text: bytes) -> None:
        self.dice = dice
        self._save = json.loads(text)
        self._changing = dice.sample(list(_numbers(self._save, ())), CHANGED)

    def text(self) -> bytes:
        return json.dumps(self._save, separators=(",", ":")).encode()

    def battle(self) -> list[Json]:
        patch = []
        for path, container, key in self._changing:
            container[key] = self.dice.randrange(10**6)
            patch.append({"op": "replace", "path": spell(path), "value": container[key]})
        return patch


def _numbers(value: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(member, dict | list):
            yield from _numbers(member, (*path, str(key)))
        elif type(member) in (int, float):
            yield (*path, str(key)), value, key
