"""The copy's ack is stamped on each state that is read, so a game cannot lose it or bring back an old one."""

import json
from typing import Any, NamedTuple

from grantlane_client._json import encode
from grantlane_client._json.pointer import Path, at, put


class Ack(NamedTuple):
    through: int = 0
    also: tuple[int, ...] = ()

    def covers(self, seq: int) -> bool:
        return seq <= self.through or seq in self.also

    def plus(self, seq: int, *, in_order: bool) -> "Ack":
        """`in_order` says that no earlier grant is still pending."""
        through = seq if in_order else self.through
        return Ack(through, tuple(sorted(each for each in (*self.also, seq) if each > through)))

    def up_to(self, through: int) -> "Ack":
        return Ack(min(self.through, through), tuple(seq for seq in self.also if seq <= through))


def ack_from(found: Any) -> Ack:
    """Raises ValueError if this is no ack."""
    if found is None:
        return Ack()
    if isinstance(found, dict) and isinstance(also := found.get("also") or [], list):
        numbers = [found.get("through", 0), *also]
        if all(type(each) in (int, float) and 0 <= each < 2**53 and not each % 1 for each in numbers):
            return Ack(int(numbers[0]), tuple(map(int, also)))
    raise ValueError("its `ack` is not one")


def ack_in(text: str | None, path: Path) -> Ack:
    return _ack_at(json.loads(text or "{}"), path) or Ack()


def stamped(text: str, path: Path, ack: Ack) -> str:
    save = json.loads(text)
    if _ack_at(save, path) == ack:
        return text
    if ack == Ack() and isinstance(parent := at(save, path[:-1]), dict):
        del parent[path[-1]]
    else:
        put(save, path, {"through": ack.through} | ({"also": ack.also} if ack.also else {}))
    return encode(save)


def _ack_at(save: object, path: Path) -> Ack | None:
    try:
        return ack_from(at(save, path))
    except ValueError:
        return None
