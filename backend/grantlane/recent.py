"""What a worker remembers between requests. It is only ever a guess: the database checks it."""

from collections import OrderedDict
from collections.abc import Hashable


class Recent:
    """Holds up to about `capacity` bytes, and forgets the oldest first."""

    def __init__(self, capacity: int) -> None:
        self._capacity = self._room = capacity
        self._held: OrderedDict[Hashable, tuple[object, int]] = OrderedDict()

    def get(self, key: Hashable) -> object:
        return self._held[key][0] if key in self._held else None

    def drop(self, key: Hashable) -> None:
        self._room += self._held.pop(key, (None, 0))[1]

    def put(self, key: Hashable, value: object, size: int) -> None:
        self.drop(key)
        if size > self._capacity:
            return
        self._held[key] = value, size
        self._room -= size
        while self._room < 0:
            self._room += self._held.popitem(last=False)[1][1]
