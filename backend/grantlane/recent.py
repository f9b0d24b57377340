"""What a worker remembers between requests. It is only ever a guess: the database checks it."""

from collections import OrderedDict
from collections.abc import Hashable


class Bounded:
    """Holds up to about `capacity` bytes, and lets the oldest go first."""

    def __init__(self, capacity: int) -> None:
        self._capacity = self._room = capacity
        self._held: OrderedDict[Hashable, tuple[object, int]] = OrderedDict()

    def get(self, key: Hashable) -> object:
        return self._held[key][0] if key in self._held else None

    def drop(self, key: Hashable) -> None:
        self._room += self._held.pop(key, (None, 0))[1]

    def put(self, key: Hashable, value: object, size: int) -> list[tuple[Hashable, object]]:
        """Returns what had to go, which is the value itself if it can never fit."""
        self.drop(key)
        if size > self._capacity:
            return [(key, value)]
        self._held[key] = value, size
        self._room -= size
        gone = []
        while self._room < 0:
            oldest, (was, freed) = self._held.popitem(last=False)
            self._room += freed
            gone.append((oldest, was))
        return gone


class Recent:
    """The newest values are kept ready for use, and older ones packed, which makes room for many more."""

    def __init__(self, capacity: int) -> None:
        self.ready = Bounded(capacity // 3)
        self.packed = Bounded(capacity - capacity // 3)
